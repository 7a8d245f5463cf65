"""The mechanical part of a review. Each step reads only the files, so any run finishes the last."""

import os

from ritualkit.core import clock, files
from ritualkit.memory import stems
from ritualkit.memory.format1 import cadence, decay, moving, placing
from ritualkit.memory.format1.draft import Draft
from ritualkit.memory.model import Memory
from ritualkit.memory.policy import Policy
from ritualkit.memory.reading.bullets import Bullet
from ritualkit.memory.reading.usage import Usage
from ritualkit.memory.writing import sessions, undeclared


class Review:
    """Making one changes the draft. The lists hold the ids that each step acted on."""

    def __init__(self, draft: Draft, usage: Usage, policy: Policy, now: float) -> None:
        self._draft = draft
        self._usage = usage
        self._policy = policy
        self._now = now
        self._held = _just_touched(draft, usage, policy)
        self.merged = self._drop_copies()
        self.reactivated = self._bring_back()
        self.archived = self._archive()
        self.refreshed = self._refresh()
        self.stamp = self._stamp()

    def _is_leaving(self, fact: Bullet) -> bool:
        is_held = fact.id in self._held and not fact.superseded
        return not is_held and decay.is_due_for_archive(fact, self._usage, self._policy)

    def _drop_copies(self) -> list[str]:
        """A merge, or a killed run, leaves a fact twice. Only a redundant copy goes."""
        copies: dict[str, list[Bullet]] = {}
        for fact in self._draft.live + self._draft.archived:
            copies.setdefault(fact.id, []).append(fact)
        kept, spare = [], []
        for group in (group for group in copies.values() if len(group) > 1):
            best = max(group, key=self._copy_rank)
            kept.append(best)
            spare += [fact for fact in group if fact is not best and _covers(best, fact)]
        is_archive = self._draft.places.is_archive
        moving.index(self._draft, [(f, f.path) for f in kept if is_archive(f.path)])
        moving.unindex(self._draft, {f.id for f in kept if not is_archive(f.path)})
        moving.remove(self._draft, spare)
        return list(dict.fromkeys(fact.id for fact in spare))

    def _copy_rank(self, fact: Bullet) -> tuple[int, bool, bool, bool]:
        """The fullest copy stays; then one that records an end; then the one in the right place."""
        is_archived = self._draft.places.is_archive(fact.path)
        keeps_place = not is_archived and (fact.invariant or fact.pinned)
        return len(fact.text), fact.superseded, keeps_place, is_archived == self._is_leaving(fact)

    def _bring_back(self) -> list[str]:
        live = {fact.id for fact in self._draft.live}
        returning = {
            fact.id: fact
            for fact in self._draft.archived
            if fact.id not in live and decay.is_due_back(fact, self._usage, self._policy)
        }
        moving.bring_back(self._draft, list(returning.values()), self._fields_on_return)
        return list(returning)

    def _fields_on_return(self, fact: Bullet) -> dict[str, str]:
        right = decay.refreshed(fact, self._usage, self._policy)
        return right if "tier" in right or fact.tier != "archived" else right | {"tier": "active"}

    def _archive(self) -> list[str]:
        archived = {fact.id for fact in self._draft.archived}
        leaving = [f for f in self._draft.live if f.id not in archived and self._is_leaving(f)]
        moving.archive(self._draft, leaving, clock.date(self._now))
        return [fact.id for fact in leaving]

    def _refresh(self) -> list[str]:
        refreshed = []
        live = [fact for fact in self._draft.live if fact.id not in self._held]
        for group in moving.by_path(live).values():
            changes = [(fact, decay.refreshed(fact, self._usage, self._policy)) for fact in group]
            if changes := [(fact, fields) for fact, fields in changes if fields]:
                self._draft.put(placing.set_fields(self._draft.home(group[0]), changes))
                refreshed += [fact.id for fact, _ in changes]
        return refreshed

    def _stamp(self) -> cadence.Stamp:
        """Last of all, so that a review which did not finish is still due."""
        new = stamp_for(self._usage.sessions, self._now)
        if self._usage.sessions:
            logs = self._usage.sessions + self._usage.stubs
            record = cadence.render_record(new.mark, logs, set(self._usage.stubs))
            data = record.encode("utf-8", "surrogateescape")
            old_data = (
                files.read(os.path.join(self._draft.root, self._draft.places.reviewed)) or b""
            )
            if data != old_data.replace(b"\r\n", b"\n"):
                self._draft.put_bytes(self._draft.places.reviewed, data)
        old = cadence.find_stamp(self._draft.continuity.source.plain)
        if old and old.through == new.through and not self._draft.changed_paths:
            return old
        self._draft.put(placing.set_entry(self._draft.continuity, cadence.REVIEW, str(new)))
        return new


def stamp_for(session_stems: list[str], now: float) -> cadence.Stamp:
    """A future-dated log is passed over, or the stamp would hide every session until then."""
    limit = stems.at(now + sessions.AHEAD_SECONDS)
    past = (stem for stem in session_stems if stems.is_dated(stem) and stem <= limit)
    through = cadence.parse_stamp(f"{clock.date(now)} through {max(past, default='')}")
    return through or cadence.Stamp(clock.date(now))


def _covers(kept: Bullet, other: Bullet) -> bool:
    has_links = set(other.links("superseded-by")) <= set(kept.links("superseded-by"))
    return other.text in kept.text and kept.superseded >= other.superseded and has_links


def _just_touched(draft: Draft, usage: Usage, policy: Policy) -> set[str]:
    """Brought back or closed in the session under way. They look idle until its log says so."""
    baseline = undeclared.Baseline(draft.root)
    since = sum(not baseline.has(stems.path(draft.root, stem)) for stem in usage.sessions)
    if baseline.commit is None or since > policy.active_window:
        return set()
    return {
        fact.id
        for label, fact in undeclared.find(Memory(draft.root), baseline)
        if label == undeclared.REACTIVATED
        or (label == undeclared.CLOSED and baseline.was_live(fact.id))
    }
