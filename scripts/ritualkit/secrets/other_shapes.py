"""Spells other shapes of a setting as `name = value`, which is what the scanner judges."""

import re
from collections.abc import Iterator

_NAME = r"(?i)(?P<name>password|secret|api[_.-]?key|(?:access|auth|bearer)[_.-]?token)s?"
_ITEM = r"""(?:"[^"\n]{0,256}"|'[^'\n]{0,256}')"""
# `["a", "b"]`, on one line or several, and YAML's `- a` lines.
_LIST = (
    rf"""{_NAME}["']?[ \t]{{0,80}}[:=](?:\s{{0,80}}\[(?P<flow>(?:[\s,]*+{_ITEM})++)"""
    r"|(?P<block>(?:[ \t]*+\r?\n[ \t]*+- [^\n]*+)++))"
)
_BLOCK_ITEM = r"""(?m)^[ \t]*+- +["']?([^\s"']{1,256})["']?[ \t\r]*(?:#.*)?$"""


def items(text: str) -> Iterator[tuple[str, int, int]]:
    """Each item of a list under a credential's name: that name, and the item's start and end."""
    for found in re.finditer(_LIST, text):
        if found["flow"]:
            for item in re.compile(_ITEM).finditer(text, *found.span("flow")):
                yield found["name"], item.start() + 1, item.end() - 1
        else:
            for item in re.compile(_BLOCK_ITEM).finditer(text, *found.span("block")):
                yield found["name"], *item.span(1)


def with_equals_signs(properties: str) -> str:
    """In a `.properties` file, a space may stand between a name and its value."""
    return re.sub(r"(?m)^([ \t]*+[^\s=:#!]++)[ \t](?=[ \t]*+[^\s=:])", r"\1=", properties)
