"""The `Editor` of format 1, which changes a draft."""

import re
from collections.abc import Sequence

from ritualkit.core import clock
from ritualkit.core.errors import RefusalError, RitualError
from ritualkit.core.kit import COMMAND
from ritualkit.memory.facts import Fact, NewFact
from ritualkit.memory.format1 import moving, placing
from ritualkit.memory.format1.draft import Draft, every_fact, find
from ritualkit.memory.reading import bullets, documents, footers
from ritualkit.memory.reading.bullets import Bullet
from ritualkit.memory.writing import phrasing

INVARIANTS = "Architectural Invariants"


class BulletEditor:
    def __init__(self, draft: Draft, now: float) -> None:
        self._draft = draft
        self._today = clock.date(now)

    def add(self, new: NewFact) -> Fact:
        section = new.section or (INVARIANTS if new.invariant else moving.DECISIONS)
        heading = placing.heading_for(self._draft.continuity, section)
        name = heading.name if heading else ""
        if name in (documents.STATE, documents.THREADS):
            raise phrasing.holds_no_facts(section)
        tier = "core" if new.invariant or name.startswith(documents.INVARIANTS) else "working"
        return self._result(self._create(new, phrasing.bullet(new.text), section, tier))

    def open_thread(self, new: NewFact) -> Fact:
        body = phrasing.bullet(new.text, "[ ] ")
        return self._result(self._create(new, body, moving.THREADS, "working"))

    def close_thread(self, fact_id: str, outcome: str = "") -> Fact:
        thread = self._live(fact_id)
        if thread.thread == bullets.CLOSED:
            raise RefusalError(f"`{fact_id}` is closed already.")
        if thread.thread is None:
            raise RefusalError(f"`{fact_id}` is not a thread. Use `{COMMAND} fact supersede`.")
        body, footer, rest = _parts(thread, {"last_used": self._today})
        body[0] = bullets.with_checkbox(body[0], bullets.CLOSED)
        note = phrasing.paragraph(f"Closed {self._today}: {outcome}") if outcome.strip() else []
        return self._replace(thread, [*body, *_under(thread, note), footer, *rest])

    def edit(self, fact_id: str, content: str | None, paths: Sequence[str] | None = None) -> Fact:
        fact = self._live(fact_id)
        listed = {"paths": phrasing.footer_value(", ".join(paths))} if paths else {}
        body, footer, rest = _parts(fact, listed)
        if paths is not None and not paths:
            footer = footers.without(footer, "paths")
        if content is not None:
            box = {bullets.OPEN: "[ ] ", bullets.CLOSED: "[x] ", None: ""}[fact.thread]
            body = _under(fact, phrasing.bullet(content, box))
            rest = [line for line in rest if line.lstrip().startswith("<!--")]
        return self._replace(fact, [*body, footer, *rest])

    def supersede(self, old_id: str, successor: NewFact | str | None) -> Fact:
        old = self._editable(old_id)
        new_id = successor.id if isinstance(successor, NewFact) else successor
        if old.superseded:
            raise RefusalError(f"`{old_id}` is {moving.reason(old)} already.")
        if new_id == old_id:
            raise RitualError("a fact cannot supersede itself. Give the new one another id.")
        if isinstance(successor, NewFact):
            new_id = self._successor(old, successor)
        elif new_id:
            self._link(self._live(new_id), old_id)
        fields = {"tier": "superseded", "last_used": self._today}
        self._set(find(self._draft, old_id), fields | ({"superseded-by": new_id} if new_id else {}))
        return self._result(old_id)

    def reactivate(self, fact_id: str) -> Fact:
        fact = find(self._draft, fact_id)
        copies = [copy for copy in self._draft.archived if copy.id == fact_id]
        if not copies:
            raise RefusalError(f"`{fact_id}` is live already, in {fact.path}.")
        if fact.superseded:
            raise RefusalError(f"`{fact_id}` is {moving.reason(fact)}. Add what holds now instead.")
        if self._draft.places.is_archive(fact.path):
            fields = {"tier": "core" if fact.tier == "core" else "active", "last_used": self._today}
            moving.bring_back(self._draft, [fact], lambda _: fields)
        # Left by a union merge, or by an earlier run that was killed half way.
        moving.unindex(self._draft, {fact_id})
        spare = [f for f in self._draft.archived if f.id == fact_id and f.text in fact.text]
        moving.remove(self._draft, spare)
        return self._result(fact_id)

    def save(self) -> None:
        self._draft.save()

    def _result(self, fact_id: str) -> Fact:
        bullet = find(self._draft, fact_id)
        return bullet.as_fact(self._draft.places.is_archive(bullet.path))

    def _create(
        self, new: NewFact, body: list[str], section: str, tier: str, supersedes: str = ""
    ) -> str:
        fact_id = new.id
        known = {fact.id: fact for fact in every_fact(self._draft)}
        if fact_id in known:
            raise RefusalError(
                f"the id `{fact_id}` is taken, in {known[fact_id].path}. Choose another, or "
                f"replace that fact with `{COMMAND} fact supersede {fact_id} TEXT`."
            )
        said = _text_of(body)
        if fact_id is None:
            if same := next((f for f in self._draft.live if _says_the_same(f, body, said)), None):
                raise RefusalError(f"`{same.id}` says this already.")
            fact_id = phrasing.id_for(said, known)
        more = {"supersedes": supersedes, "paths": ", ".join(new.paths), "source": new.source}
        footer = phrasing.footer(phrasing.checked_id(fact_id), self._today, tier, more)
        moving.place(self._draft, fact_id, [*body, footer], section)
        return fact_id

    def _successor(self, old: Bullet, new: NewFact) -> str:
        body = phrasing.bullet(new.text, "[ ] " if old.thread == bullets.OPEN else "")
        for fact in self._draft.live:
            if old.id in fact.links("supersedes") and _says_the_same(fact, body, _text_of(body)):
                return fact.id  # An earlier run was killed between its two files.
        is_placed = old.path == self._draft.places.continuity and old.section and not old.thread
        section = old.section if is_placed else moving.DECISIONS
        section = moving.THREADS if old.thread == bullets.OPEN else section
        new = new._replace(paths=new.paths or old.as_fact(in_archive=False).paths)
        return self._create(new, body, section, "core" if old.invariant else "working", old.id)

    def _link(self, new: Bullet, old_id: str) -> None:
        if new.superseded:
            raise RefusalError(f"`{new.id}` is {moving.reason(new)} itself. Name what holds now.")
        if not new.links("supersedes"):  # The field holds one id. The old fact's link suffices.
            self._set(new, {"supersedes": old_id})

    def _live(self, fact_id: str) -> Bullet:
        fact = self._editable(fact_id)
        if self._draft.places.is_archive(fact.path):
            raise RefusalError(
                f"`{fact_id}` is archived. Run `{COMMAND} fact reactivate {fact_id}` first."
            )
        return fact

    def _editable(self, fact_id: str) -> Bullet:
        fact = find(self._draft, fact_id)
        if fact.path == self._draft.places.vision:
            raise RefusalError(f"`{fact_id}` is the vision, which a human edits in {fact.path}.")
        return fact

    def _set(self, fact: Bullet, fields: dict[str, str]) -> None:
        self._draft.put(placing.set_fields(self._draft.home(fact), [(fact, fields)]))

    def _replace(self, fact: Bullet, lines: list[str]) -> Fact:
        self._draft.put(placing.replace(self._draft.home(fact), fact, lines))
        return self._result(fact.id)


def _parts(fact: Bullet, fields: dict[str, str]) -> tuple[list[str], str, list[str]]:
    """The lines before the footer, the footer on a line of its own, and the lines after it."""
    at = fact.footer - fact.start
    line = footers.updated(fact.lines[at], fields)
    start, _ = footers.span(line) or (0, 0)
    if not line[:start].strip():
        return fact.lines[:at], line, fact.lines[at + 1 :]
    [footer] = _under(fact, [f"  {line[start:]}"])
    return [*fact.lines[:at], line[:start].rstrip()], footer, fact.lines[at + 1 :]


def _under(fact: Bullet, lines: list[str]) -> list[str]:
    margin = re.split(r"\S", fact.lines[0], maxsplit=1)[0]
    return [margin + line if line else line for line in lines]


def _text_of(body: list[str]) -> str:
    return bullets.Bullet("", {"id": ""}, [*body, ""], 0, len(body)).text


def _says_the_same(fact: Bullet, body: list[str], said: str) -> bool:
    return not fact.superseded and fact.thread == bullets.checkbox(body[0]) and fact.text == said
