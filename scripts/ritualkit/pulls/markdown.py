"""The little markdown that pull requests need: reading fences, and quoting text in them.

A hook reads risk blocks and the gate works offline, so neither can wait for a library.
"""

import re
from collections.abc import Iterator

_OPENING = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")


def normalise(body: str) -> str:
    """A body as it compares: GitHub's editor saves CRLF, and files end in a newline."""
    return body.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip()


def fenced_blocks(body: str) -> Iterator[tuple[str, list[str], bool]]:
    """Each block's info string, its lines, and whether it is closed.

    One in a quote or an HTML comment is not shown.
    """
    lines = iter(normalise(body).split("\n"))
    for line in lines:
        if re.match(r" {0,3}<!--", line):
            while "-->" not in line:
                line = next(lines, "-->")
        elif opening := _OPENING.fullmatch(line):
            closing = re.compile(rf" {{0,3}}{opening[1]}{opening[1][0]}*[ \t]*")
            content = []
            while (inner := next(lines, None)) is not None and not closing.fullmatch(inner):
                content.append(inner)
            yield opening[2].strip(), content, inner is not None


def section(body: str, title: str) -> str:
    """The text under a heading, up to the next heading or the risk block."""
    pattern = rf"^#{{1,6}} +{title}:? *\n(.*?)(?=^#{{1,6}} |^ *[`~]{{3,}} *merge-risk|\Z)"
    found = re.search(pattern, normalise(body), re.MULTILINE | re.DOTALL | re.IGNORECASE)
    return found[1].strip() if found else ""


def fence(content: str) -> str:
    """`content` in a fence that nothing in it can close."""
    bar = "`" * max(3, 1 + max(map(len, re.findall("`+", content)), default=0))
    return f"{bar}text\n{content}\n{bar}"
