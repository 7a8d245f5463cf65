"""Three-way merges of one fact, and of one line of Project State. None means a conflict."""

import re

from ritualkit.memory.reading import bullets, footers
from ritualkit.memory.reading.bullets import Bullet

_DERIVED = ("last_used", "uses", "tier")
# A human's label beats a derived one, and the livelier of two derived ones wins.
_TIERS = ("archive-candidate", "working", "active", "core", "superseded")


def meaning(fact: Bullet) -> tuple[object, ...]:
    """All that a review's refresh does not touch."""
    fixed = {key: value for key, value in fact.fields.items() if key not in _DERIVED}
    return fact.text, fact.thread, fact.superseded, fact.tier == "core", fixed


def merge_fact(base: Bullet | None, ours: Bullet, theirs: Bullet) -> list[str] | None:
    """Text, checkbox and each footer field merge apart."""
    source = _pick_text(base, ours, theirs)
    old = base.fields if base else {}
    fields = {
        key: _field(key, old.get(key), ours.fields.get(key), theirs.fields.get(key))
        for key in ours.fields | theirs.fields
    }
    if source is None or None in fields.values():
        return None
    lines = list(source.lines)
    other = theirs if source is ours else ours
    if other.thread != source.thread and (other.thread != base.thread if base else _closed(other)):
        if not (source.thread and other.thread):
            return None
        lines[0] = bullets.with_checkbox(lines[0], other.thread)
    at = source.footer - source.start
    changed = {k: v for k, v in fields.items() if v and v != source.fields.get(k)}
    lines[at] = footers.updated(lines[at], changed)
    for key in (key for key, value in fields.items() if not value and source.fields.get(key)):
        lines[at] = footers.without(lines[at], key)
    return lines


def later_stamp(key: str, ours: list[str], theirs: list[str]) -> list[str] | None:
    if not key.startswith("last_"):
        return None
    first, second = (_moment(" ".join(lines)) for lines in (ours, theirs))
    if first == second == ("", ""):
        return None
    return theirs if second > first else ours


def _moment(value: str) -> tuple[str, str]:
    date = re.search(r"\d{4}-\d\d-\d\d", value)
    stem = re.search(r"\d{4}-\d\d-\d\d-\d{6}", value)
    return date[0] if date else "", stem[0] if stem else ""


def _pick_text(base: Bullet | None, ours: Bullet, theirs: Bullet) -> Bullet | None:
    if ours.text == theirs.text:
        return theirs if base and _words(ours) == _words(base) != _words(theirs) else ours
    if base is None or base.text not in (ours.text, theirs.text):
        return None
    edited, other = (theirs, ours) if ours.text == base.text else (ours, theirs)
    # To correct a fact and to retire it are two different views of what is true.
    return None if other.superseded and not (base.superseded or edited.superseded) else edited


def _words(fact: Bullet) -> list[str]:
    """Its lines as they are wrapped, without the footer."""
    return [line for index, line in enumerate(fact.lines) if index != fact.footer - fact.start]


def _closed(fact: Bullet) -> bool:
    return fact.thread == bullets.CLOSED


def _field(key: str, base: str | None, ours: str | None, theirs: str | None) -> str | None:
    """Empty for a field that is removed."""
    if ours == theirs or theirs == base:
        return ours or ""
    if ours == base:
        return theirs or ""
    values = [value for value in (ours, theirs) if value]
    if key == "tier":
        return max(
            values, key=lambda tier: _TIERS.index(tier) if tier in _TIERS else -1, default=""
        )
    if key in ("uses", "last_used"):
        return max(values, key=lambda value: (len(value), value), default="")
    return min(values, default="") if key in ("created", "origin") else None
