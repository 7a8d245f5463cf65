"""Path globs, anchored at the root: `*`, `**`, `?`, `[a-z]` and `{a,b}`.

A glob that names a folder covers everything in it. A backslash makes a wildcard or bracket plain.
"""

import functools
import re

_TOKEN = re.compile(
    r"\\\W|\*\*/|\*\*|\*|\?|\[\[[^\]/]+\]\]|\[\]?[^\]/]*(?<!\[)\]|\[\[\]|\{[^{}]*,[^{}]*\}|.",
    re.DOTALL,
)
_UNSUPPORTED = re.compile(r"^!|\[:\w+:\]|\{[^{}]*,[^{}]*\{|\{[^{}]*\{[^{}]*,")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matches(path: str, *globs: str) -> bool:
    return _compile(globs).fullmatch(path) is not None


def is_sound(glob: str) -> bool:
    """Whether it is free of the slips, and of other tools' syntax, that would match nothing."""
    tokens = _TOKEN.findall(glob)
    stray = {"[", "]", "\\"}.intersection(tokens) or tokens.count("{") != tokens.count("}")
    return not (stray or _UNSUPPORTED.search(glob))


@functools.cache
def _compile(globs: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(_translate(glob.removeprefix("./").strip("/")) for glob in globs)
    return re.compile(f"(?:{choices or '(?!)'})(?:/.*)?", re.DOTALL)


def _translate(glob: str) -> str:
    return "".join(map(_token, _TOKEN.findall(glob)))


def _token(token: str) -> str:
    if token in _WILDCARDS:
        return _WILDCARDS[token]
    if len(token) == 1 or token[0] == "\\":
        return re.escape(token[-1])
    if token[0] == "{":
        return f"(?:{'|'.join(map(_translate, token[1:-1].split(',')))})"
    # Web frameworks name folders `[id]`, so brackets match themselves as well as their class.
    return f"(?:{re.escape(token)}|{_character_class(token[1:-1])})"


def _character_class(inner: str) -> str:
    negated = inner[0] in "!^" and len(inner) > 1
    members = "".join(
        re.escape(low) + (f"-{re.escape(high)}" if high and low <= high else "")
        for low, high in re.findall(r"(.)(?:-(.))?", inner[negated:], re.DOTALL)
    )
    return f"[^/{members}]" if negated else f"[{members}]"
