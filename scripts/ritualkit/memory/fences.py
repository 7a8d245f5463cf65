"""Tells fenced code from the markdown around it, line by line."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


def outside(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line that is neither a fence nor within one, with its index."""
    fence = ""
    for index, line in enumerate(lines):
        body = line.strip()
        if fence:
            if body.startswith(fence) and not body.strip(fence[0]):
                fence = ""
        elif not (fence := _opened_by(body)):
            yield index, line


def around(content: str) -> str:
    """A fence that nothing in `content` can close."""
    fence = "```"
    while fence in content:
        fence += "`"
    return fence


def _opened_by(body: str) -> str:
    if not body.startswith(("```", "~~~")):
        return ""
    info = body.lstrip(body[0])
    return "" if body[0] == "`" and "`" in info else body[: len(body) - len(info)]
