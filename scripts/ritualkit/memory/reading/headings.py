"""Markdown headings, recognised in any case, level or decoration."""

from __future__ import annotations


class Heading:
    """`index` is its line, from 0."""

    def __init__(self, index: int, level: int, title: str) -> None:
        self.index = index
        self.level = level
        self.title = title

    @property
    def name(self) -> str:
        """The title in a form to compare."""
        return name_of(self.title)


def at(index: int, line: str) -> Heading | None:
    """The `#` heading on this line, if it is one."""
    body = line.lstrip(" ")
    title = body.lstrip("#")
    level = len(body) - len(title)
    if not 1 <= level <= 6 or len(line) - len(body) > 3 or title[:1].strip():
        return None
    title = title.strip()
    unclosed = title.rstrip("#")
    return Heading(index, level, title if unclosed[-1:].strip() else unclosed.rstrip())


def underline_level(line: str) -> int:
    """The level that a row of `=` or `-` gives the line above it, or 0."""
    body = line.rstrip()
    if len(body) < 3 or body[0] not in "=-" or body.strip(body[0]):
        return 0
    return 1 if body[0] == "=" else 2


def name_of(title: str) -> str:
    """`**Open  Threads** (3):` gives `open threads`."""
    if title.replace(" ", "").isalpha():
        return " ".join(title[:200].lower().split())
    for remark in ("(", ":", " — ", " – ", " - "):
        title = title.partition(remark)[0] or title
    letters = "".join(char if char.isalpha() else " " for char in title[:200].lower())
    return " ".join(letters.split())
