"""The kit reads JSON as people write it. Most clients are stricter, and drop the whole file."""

import re
from collections.abc import Iterator

from ritualkit.core import text
from ritualkit.vendors.trust.base import Machine, Obstacle

BOM, COMMENT, TRAILING_COMMA = "a byte order mark", "a comment", "a trailing comma"
_COMMENT = r"//[^\n]*+|/\*(?>.*?\*/)"
_TOKEN = re.compile(
    rf'"(?:[^"\\]|\\.)*+"|(?P<comment>{_COMMENT})|(?P<comma>,)(?=(?:\s|{_COMMENT})*+[\]}}])', re.S
)


def obstacles(machine: Machine, path: str, *tolerated: str) -> Iterator[Obstacle]:
    source = text.read(path, machine.shown(path))
    for liberty, line in liberties(source).items() if source else ():
        if liberty not in tolerated:
            remedy = "Save it as UTF-8 without one." if liberty == BOM else "Remove it."
            cause = f"{machine.shown(path)}:{line} has {liberty}, so it runs no hook of that file"
            yield Obstacle(cause, remedy)


def liberties(source: text.Text) -> dict[str, int]:
    """Each thing that strict JSON forbids, with the first line that has it."""
    found, plain = {BOM: 1} if source.bom else {}, source.plain
    for token in _TOKEN.finditer(plain):
        liberty = COMMENT if token["comment"] else TRAILING_COMMA if token["comma"] else None
        if liberty and liberty not in found:
            found[liberty] = plain.count("\n", 0, token.start()) + 1
    return found
