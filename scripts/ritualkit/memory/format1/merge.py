"""Merges two branches' versions of a memory file.

What each fact and state line says is merged by its id or key, wherever it stands. The order of
things is merged apart from that, so that two additions in one place are no conflict.
"""

from difflib import SequenceMatcher
from typing import NamedTuple

from ritualkit.memory.format1 import fact_merge
from ritualkit.memory.reading import headings
from ritualkit.memory.reading.bullets import Bullet
from ritualkit.memory.reading.documents import Document


class Unit(NamedTuple):
    """A fact, a state line, or one line of anything else, with the blank lines before it."""

    key: str
    lines: list[str]
    gap: list[str]
    is_named: bool = False
    fact: Bullet | None = None


class Hunk(NamedTuple):
    """One side has `units` where the base has `[start:end]`."""

    start: int
    end: int
    units: list[Unit]
    is_ours: bool


class Merge:
    def __init__(self, base: Document, ours: Document, theirs: Document) -> None:
        self.conflicts = 0
        sides = [_units(document) for document in (base, ours, theirs)]
        named = [{unit.key: unit for unit in side if unit.is_named} for side in sides]
        keys = {key for side in named for key in side}
        self._content = {key: self._named(*(side.get(key) for side in named)) for key in keys}
        self._mark_rival_successors(*named)
        sides = [[u for u in side if self._content.get(u.key, True)] for side in sides]
        # What one side removed and is kept all the same counts as the other side's addition.
        sides[0] = [u for u in sides[0] if not u.is_named or all(u.key in side for side in named)]
        self.document = _with_lines(ours, self._render(self._ordered(*sides)))

    def _named(self, base: Unit | None, ours: Unit | None, theirs: Unit | None) -> list[str]:
        old, mine, other = (unit.lines if unit else [] for unit in (base, ours, theirs))
        if old in (mine, other) or mine == other:
            return other if mine == old else mine
        merged = None
        if ours and theirs and ours.fact and theirs.fact:
            merged = fact_merge.merge_fact(base.fact if base else None, ours.fact, theirs.fact)
        elif ours and theirs:
            merged = fact_merge.later_stamp(ours.key.split("\n")[1], mine, other)
        elif base and base.fact and (kept := ours or theirs) and kept.fact:
            # One side archived it. If the other only refreshed its footer, it goes.
            merged = [] if fact_merge.meaning(kept.fact) == fact_merge.meaning(base.fact) else None
            if kept.fact.superseded and kept.fact.text == base.fact.text:
                merged = kept.lines  # The next review puts this copy in the other's place.
        return self._conflict(mine, other) if merged is None else merged

    def _mark_rival_successors(self, *sides: dict[str, Unit]) -> None:
        """Each side replaced one fact in its own way. Once it is archived, only they show that."""
        base, ours, theirs = sides
        rivals = _successors(theirs, base | ours)
        for old, mine in _successors(ours, base | theirs).items():
            is_live = f"fact\n{old}" in ours.keys() & theirs.keys()  # Then it conflicts itself.
            if (other := rivals.get(old)) and not is_live:
                self._content[mine.key] = self._conflict(mine.lines, other.lines)
                self._content[other.key] = []

    def _conflict(self, ours: list[str], theirs: list[str]) -> list[str]:
        self.conflicts += 1
        return ["<<<<<<< ours", *ours, "=======", *theirs, ">>>>>>> theirs"]

    def _ordered(self, base: list[Unit], ours: list[Unit], theirs: list[Unit]) -> list[Unit]:
        hunks = _hunks(base, ours, is_ours=True) + _hunks(base, theirs, is_ours=False)
        gaps = _gaps(base, theirs) | _gaps(base, ours)
        kept = [unit._replace(gap=gaps.get(index, unit.gap)) for index, unit in enumerate(base)]
        merged, at = [], 0
        for region in _regions(hunks):
            start, end = region[0].start, max(hunk.end for hunk in region)
            sides = ([h for h in region if h.is_ours == is_ours] for is_ours in (True, False))
            versions = [_version(kept, side, start, end) for side in sides]
            merged += kept[at:start] + self._region(kept[start:end], *versions)
            at = end
        return merged + kept[at:]

    def _region(self, base: list[Unit], ours: list[Unit], theirs: list[Unit]) -> list[Unit]:
        if _keys(base) in (_keys(ours), _keys(theirs)) or _keys(ours) == _keys(theirs):
            return theirs if _keys(ours) == _keys(base) else ours
        old, mine, other = map(_prose, (base, ours, theirs))
        if mine != other and any(key not in mine and key not in other for key in old):
            # Both sides rewrote the same prose. Facts among it are not in dispute.
            named = [unit for unit in ours + theirs if unit.is_named]
            plain = (self._render([u for u in side if not u.is_named]) for side in (ours, theirs))
            return [Unit("", self._conflict(*plain), []), *named]
        gone = {key for key in _keys(base) if key not in _keys(ours) or key not in _keys(theirs)}
        return _joined(*([u for u in side if u.key not in gone] for side in (ours, theirs)))

    def _render(self, units: list[Unit]) -> list[str]:
        lines: list[str] = []
        for unit in units:
            if not unit.is_named:
                lines += unit.gap + unit.lines
            elif content := self._content.pop(unit.key, None):  # Both sides may have moved it.
                lines += unit.gap + content
        return lines


def _units(document: Document) -> list[Unit]:
    """A named unit's key holds a line break, which no other line can."""
    named: dict[int, tuple[int, str, Bullet | None]] = {
        entry.start: (entry.end, f"state\n{entry.key}", None) for entry in document.entries
    }
    named |= {fact.start: (fact.end, f"fact\n{fact.id}", fact) for fact in document.facts}
    units, gap, seen, index = [], list[str](), set(), 0
    while index < len(document.lines):
        end, key, fact = named.get(index, (index + 1, document.lines[index], None))
        if not key.strip():
            gap.append(key)
        else:
            while index in named and key in seen:
                key += "\nagain"
            seen.add(key)
            units.append(Unit(key, document.lines[index:end], gap, index in named, fact))
            gap = []
        index = end
    return [*units, Unit("\nend", [], gap)]


def _successors(side: dict[str, Unit], known: dict[str, Unit]) -> dict[str, Unit]:
    """The facts that only this side has, by the id that each supersedes."""
    new = [unit for key, unit in side.items() if key not in known]
    return {old: unit for unit in new if unit.fact for old in unit.fact.links("supersedes")[:1]}


def _keys(units: list[Unit]) -> list[str]:
    return [unit.key for unit in units]


def _matcher(first: list[Unit], second: list[Unit]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, _keys(first), _keys(second), autojunk=False)


def _hunks(base: list[Unit], side: list[Unit], *, is_ours: bool) -> list[Hunk]:
    changes = _matcher(base, side).get_opcodes()
    return [Hunk(i1, i2, side[j1:j2], is_ours) for tag, i1, i2, j1, j2 in changes if tag != "equal"]


def _gaps(base: list[Unit], side: list[Unit]) -> dict[int, list[str]]:
    """The blank lines that a side has changed, by the index in `base` of the unit after them."""
    return {
        i + n: side[j + n].gap
        for i, j, size in _matcher(base, side).get_matching_blocks()
        for n in range(size)
        if side[j + n].gap != base[i + n].gap
    }


def _regions(hunks: list[Hunk]) -> list[list[Hunk]]:
    """Hunks that overlap go together, and so do two insertions in one place."""
    regions: list[list[Hunk]] = []
    for hunk in sorted(hunks, key=lambda hunk: hunk[:2]):
        last = regions[-1] if regions else []
        if any(hunk.start < other.end or hunk[:2] == other[:2] for other in last):
            last.append(hunk)
        else:
            regions.append([hunk])
    return regions


def _version(base: list[Unit], hunks: list[Hunk], start: int, end: int) -> list[Unit]:
    units, at = [], start
    for hunk in hunks:
        units += base[at : hunk.start] + hunk.units
        at = hunk.end
    return units + base[at:end]


def _joined(ours: list[Unit], theirs: list[Unit]) -> list[Unit]:
    """Both sides' units, each under the heading that it had. What both added comes once."""
    sections: dict[tuple[str, int], list[list[Unit]]] = {}
    for number, side in enumerate((ours, theirs)):
        place = ("", 0)
        sections.setdefault(place, [[], []])
        for index, unit in enumerate(side):
            if not unit.is_named and headings.at(0, unit.key):
                place = (unit.key, _keys(side[:index]).count(unit.key))
            sections.setdefault(place, [[], []])[number].append(unit)
    joined: list[Unit] = []
    for mine, other in sections.values():
        if _prose(mine) == _prose(other):
            joined += mine + [unit for unit in other if unit.is_named]
        else:
            pairs = zip(_keys(mine), _keys(other), strict=False)
            shared = next(
                (n for n, (a, b) in enumerate(pairs) if a != b), min(map(len, (mine, other)))
            )
            joined += mine + other[shared:]
    return joined


def _prose(units: list[Unit]) -> list[str]:
    return [unit.key for unit in units if not unit.is_named]


def _with_lines(document: Document, lines: list[str]) -> Document:
    """As edits, so that the lines which stay keep their bytes."""
    changes = SequenceMatcher(None, document.lines, lines).get_opcodes()
    return document.replaced(
        (i1, i2, lines[j1:j2]) for tag, i1, i2, j1, j2 in changes if tag != "equal"
    )
