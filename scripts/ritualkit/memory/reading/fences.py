"""Tells fenced code from the markdown around it, line by line.

This follows CommonMark but for one thing: a fence that is never closed counts as text. Otherwise
one forgotten line would hide every fact or reference after it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

# Word processors and web pages put no-break spaces where people typed plain ones.
_BLANKS = " \t\xa0\u202f"


def outside(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line that is neither a fence nor within one, with its index."""
    listed = list(lines)
    start = 0
    for opening, end in scan(listed)[0]:
        yield from enumerate(listed[start:opening], start)
        start = end
    yield from enumerate(listed[start:], start)


def scan(lines: Sequence[str]) -> tuple[list[tuple[int, int]], list[int]]:
    """The fenced blocks as `(start, end)` slices, and the lines that open one in vain."""
    blocks, unclosed = [], []
    resume, in_list = 0, False
    # Where a search for a closing fence has failed already. This keeps the scan linear.
    searched: dict[tuple[str, bool, bool], int] = {}
    for index, line in enumerate(lines):
        if index < resume or not line:
            continue
        if line[0] not in _BLANKS:
            in_list = marker_width(line) > 0
        if not ("```" in line or "~~~" in line) or not (fence := _Fence.at(line, in_list)):
            continue
        kind = (fence.mark[0], fence.in_list, fence.quoted)
        if index < searched.get(kind, 0):
            continue
        end, closed = fence.end(lines, index)
        if closed:
            blocks.append((index, end))
            resume = end
        else:
            unclosed.append(index)
            searched[kind] = end
    return blocks, unclosed


def around(content: str) -> str:
    """A fence that nothing in `content` can close."""
    fence = "```"
    while fence in content:
        fence += "`"
    return fence


def indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(_BLANKS))].expandtabs(4))


def marker_width(body: str) -> int:
    """The length of the list marker, such as `- ` or `12. `, that `body` starts with, or 0."""
    digits = len(body[:9]) - len(body[:9].lstrip("0123456789"))
    signs = (".", ")") if digits else ("-", "*", "+")
    sign, gap = body[digits : digits + 1], body[digits + 1 : digits + 2]
    return digits + 2 if sign in signs and gap and gap in _BLANKS else 0


class _Fence:
    def __init__(self, mark: str, margin: int, in_list: bool, quoted: bool) -> None:
        self.mark = mark
        self.margin = margin
        self.in_list = in_list
        self.quoted = quoted

    @classmethod
    def at(cls, line: str, in_list: bool) -> _Fence | None:
        """The fence that this line opens, if any."""
        body = line.strip()
        quoted = body.startswith(">")
        body = body.lstrip("> \t")
        marker = marker_width(body)
        body = body[marker:].lstrip()
        in_list = in_list or marker > 0
        if not body.startswith(("```", "~~~")) or (indent(line) > 3 and not in_list):
            return None
        info = body.lstrip(body[0])
        if body[0] == "`" and "`" in info:
            return None
        margin = indent(line) + marker if in_list else 0
        return cls(body[: len(body) - len(info)], margin, in_list, quoted)

    def end(self, lines: Sequence[str], opening: int) -> tuple[int, bool]:
        """The index after the block, and whether it was closed."""
        for index in range(opening + 1, len(lines)):
            line = lines[index]
            body = line.strip()
            if self.quoted:
                if not body.startswith(">"):
                    return index, False
                body = body.lstrip("> \t")
            elif self.in_list and (marker_width(line) or line.startswith("## ")):
                return index, False
            closes = body.startswith(self.mark) and not body.strip(self.mark[0])
            if closes and indent(line) < self.margin + 4:
                return index + 1, True
        return len(lines), False
