"""Everything that a brief may show, in full. `page` decides how much of it fits."""

import os

from ritualkit.core import clock
from ritualkit.memory import policy, stems
from ritualkit.memory.brief import waiting
from ritualkit.memory.format1 import cadence
from ritualkit.memory.reading import bullets, documents, gists, logs, store
from ritualkit.memory.reading.bullets import Bullet
from ritualkit.memory.reading.documents import Document
from ritualkit.memory.writing import sessions

INSTRUCTIONS = "memory/instructions.md"
_RECENT_SESSIONS = 3
_FIRST_KEYS = ("project", "status")


class Overview:
    """The lists hold pairs: a key, id or stem, and its text. A bullet with no footer has no id."""

    def __init__(self, root: str) -> None:
        memory = store.Files(root, tolerant=True)
        continuity = memory.continuity
        live = [fact for fact in memory.live if not fact.superseded]
        self.state = _state(continuity)
        self.vision = _vision(memory.vision)
        self.invariants = _pairs([f for f in live if f.invariant and f.thread != bullets.OPEN])
        self.threads = _pairs([f for f in live if _is_open(f)])
        self._add_untracked(continuity)
        others = [f for f in live if not (f.invariant or f.pinned or f.thread)]
        self.facts = _pairs(sorted(others, key=_weight, reverse=True))
        self.closed_threads = sum(
            f.thread == bullets.CLOSED and not (f.invariant or f.pinned) for f in live
        )
        self.has_archive = bool(store.markdown_in(root, store.ARCHIVE))
        self.has_instructions = os.path.isfile(os.path.join(root, INSTRUCTIONS))

        every = stems.listed(root)
        self.stubs = waiting.stub_stems(root, every)
        self.session_count = len(every) - len(self.stubs)
        self.sessions = _recent(root, every, set(self.stubs))
        self.sessions_since_review = cadence.sessions_since_review(root, every, set(self.stubs))
        self.review_due = cadence.is_due(self.sessions_since_review, policy.load(root).review_every)
        self.unreadable = sorted(memory.unreadable)
        self.has_conflict = continuity.conflict_line is not None

    def _add_untracked(self, continuity: Document) -> None:
        sections = [
            s for s in continuity.sections if s.heading.name.startswith(documents.INVARIANTS)
        ]
        for block in continuity.blocks:
            if block.footers or not block.is_bullet:
                continue
            content = continuity.text_of(block)
            if bullets.checkbox(continuity.lines[block.start]) == bullets.OPEN:
                self.threads.append(("", content[3:]))
            elif any(section.start < block.start < section.end for section in sections):
                self.invariants.append(("", content))


def _is_open(fact: Bullet) -> bool:
    return fact.thread == bullets.OPEN or (fact.pinned and not fact.invariant)


def _pairs(found: list[Bullet]) -> list[tuple[str, str]]:
    return [(fact.id, fact.text) for fact in found]


def _weight(fact: Bullet) -> tuple[int, str, int]:
    uses = fact.fields.get("uses", "")[:9]
    return int(uses) if uses.isdecimal() else 0, fact.fields.get("last_used", ""), fact.start


def _state(continuity: Document) -> list[tuple[str, str]]:
    """The stamps are left out: what follows from them stands under "Owed"."""
    entries = [entry for entry in continuity.entries if not entry.key.startswith("last_")]
    entries.sort(key=lambda entry: entry.key not in _FIRST_KEYS)
    return [
        (entry.key, entry.value) for entry in entries if entry.key != "vision" or _is_prose(entry)
    ]


def _is_prose(entry: documents.Entry) -> bool:
    return "vision.md" not in entry.value


def _vision(vision: Document | None) -> tuple[str, str] | None:
    content = gists.of_vision(vision.source.plain) if vision else ""
    if not vision or not content:
        return None
    is_draft = any("DRAFT" in line for line in vision.lines[:8]) and "DRAFT" not in content
    return vision.facts[0].id if vision.facts else "", "(DRAFT) " * is_draft + content


def _recent(root: str, every: list[str], stubs: set[str]) -> list[tuple[str, str]]:
    """Newest first. A log with no date, or a future one, must not hold that place for ever."""
    limit = stems.at(clock.now() + sessions.AHEAD_SECONDS)
    found: list[tuple[str, str]] = []
    for stem in reversed(every):
        if len(found) == _RECENT_SESSIONS:
            break
        if stem not in stubs and stem <= limit:
            log = logs.read(root, stem)
            found.append(
                (stem, "(unreadable)" if log.problem else gists.of_log(log.text) or "(empty)")
            )
    return found
