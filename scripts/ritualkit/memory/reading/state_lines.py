"""The `- **key:** value` lines of Project State. The commit hook reads them, so no `re` here."""

from __future__ import annotations

from ritualkit.memory.reading import fences

_MAX_KEY = 80
_DECORATIONS = ("**", "__", "`")


def parse(line: str) -> tuple[str, str] | None:
    """The key, in lower case, and the value."""
    body = line.lstrip()
    label, colon, value = body[fences.marker_width(body) :].lstrip().partition(":")
    if not colon or len(label) > _MAX_KEY:
        return None
    mark = next((mark for mark in _DECORATIONS if label.startswith(mark)), "")
    if not mark:
        # Without decoration, only one word tells a key from a sentence or an address.
        is_key = label.isidentifier() and (label.islower() or "_" in label)
        return (label.lower(), value.strip()) if is_key and not value[:1].strip() else None
    key, closed, rest = label.removeprefix(mark).partition(mark)
    if rest.strip() or not (closed or value.startswith(mark)):
        return None
    return key.strip().strip("`").lower(), (value if closed else value.removeprefix(mark)).strip()
