"""Tells fenced code from the markdown around it, line by line. mistune gives no positions.

This follows CommonMark but for one thing: a fence that is never closed hides nothing. Otherwise
one forgotten line would hide every fact or reference after it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Word processors and web pages put no-break spaces where people typed plain ones.
_BLANKS = " \t\xa0\u202f"
_MARKER = re.compile(rf"(?:[-*+]|[0-9]{{1,9}}[.)])[{_BLANKS}]")
_MARK = re.compile(r"(`{3,}+(?!.*`)|~{3,})(.*)")
_CONFLICT = re.compile(r"([<>|])\1{6}(?!\1)")
_COMMENT = re.compile(r" {0,3}<!--")


class Fence(NamedTuple):
    """A fenced block: `lines[start:end]`, fences included. `info` follows the opening one."""

    start: int
    end: int
    info: str
    closed: bool

    def content(self, lines: Sequence[str]) -> list[str]:
        return list(lines[self.start + 1 : self.end - self.closed])


class _Opening(NamedTuple):
    mark: str
    info: str
    margin: int
    in_list: bool
    quoted: bool


def fences(lines: Sequence[str], *, skip_comments: bool = False) -> Iterator[Fence]:
    """Every fenced block, in order. `skip_comments` passes over those in an HTML comment."""
    resume, in_list, in_comment = 0, False, False
    # How far a search for a closing fence has failed already. This keeps the scan linear.
    searched: dict[tuple[str, bool, bool], int] = {}
    for index, line in enumerate(lines):
        if index < resume or not line:
            continue
        if skip_comments and (in_comment or _COMMENT.match(line)):
            in_comment = "-->" not in line
            continue
        if line[0] not in _BLANKS:
            in_list = marker_width(line) > 0
        if not ("```" in line or "~~~" in line) or not (opening := _opening(line, in_list)):
            continue
        kind = (opening.mark[0], opening.in_list, opening.quoted)
        if index < searched.get(kind, 0):
            continue
        end, closed = _end(opening, lines, index)
        yield Fence(index, end, opening.info, closed)
        if closed:
            resume = end
        else:
            searched[kind] = end


def outside(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each line that is no part of a closed block, with its index."""
    start = 0
    for fence in fences(lines):
        if fence.closed:
            yield from enumerate(lines[start : fence.start], start)
            start = fence.end
    yield from enumerate(lines[start:], start)


def conflict_outside_fences(content: str) -> int | None:
    """As `conflict_line`, for a text that may quote the markers in a code block."""
    if "<<<<<<<" not in content and ">>>>>>>" not in content:
        return None
    marked = (index + 1 for index, line in outside(content.split("\n")) if _CONFLICT.match(line))
    return next(marked, None)


def fenced(content: str, language: str = "") -> str:
    """`content` in a fence that nothing in it can close."""
    longest = max(map(len, re.findall("`+", content)), default=0)
    mark = "`" * max(3, longest + 1)
    return f"{mark}{language}\n{content}\n{mark}"


def code(content: str) -> str:
    """One line as a code span that nothing in it can close."""
    mark = "`" * (max(map(len, re.findall("`+", content)), default=0) + 1)
    return f"{mark} {content} {mark}" if "`" in content else f"`{content}`"


def conflict_line(lines: Sequence[str]) -> int | None:
    """The first line, counted from 1, that a merge left unresolved."""
    return next((number for number, line in enumerate(lines, 1) if _CONFLICT.match(line)), None)


def indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(_BLANKS))].expandtabs(4))


def marker_width(body: str) -> int:
    """The length of the list marker, such as `- ` or `12. `, that `body` starts with, or 0."""
    marker = _MARKER.match(body)
    return marker.end() if marker else 0


def after_marker(line: str) -> str:
    """A line without its margin and list marker."""
    body = line.lstrip()
    return body[marker_width(body) :].lstrip()


def _opening(line: str, in_list: bool) -> _Opening | None:
    quoted = line.lstrip().startswith(">")
    body = line.strip().lstrip("> \t")
    marker = marker_width(body)
    in_list = in_list or marker > 0
    found = _MARK.match(body[marker:].lstrip())
    if not found or (indent(line) > 3 and not in_list):
        return None
    margin = indent(line) + marker if in_list else 0
    return _Opening(found[1], found[2].strip(), margin, in_list, quoted)


def _end(opening: _Opening, lines: Sequence[str], start: int) -> tuple[int, bool]:
    """The index after the block, and whether it was closed."""
    for index in range(start + 1, len(lines)):
        line = lines[index]
        body = line.strip()
        if opening.quoted:
            if not body.startswith(">"):
                return index, False
            body = body.lstrip("> \t")
        elif opening.in_list and (marker_width(line) or line.startswith("## ")):
            return index, False
        closes = body.startswith(opening.mark) and not body.strip(opening.mark[0])
        if closes and indent(line) < opening.margin + 4:
            return index + 1, True
    return len(lines), False
