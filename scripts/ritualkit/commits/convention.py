"""The commit conventions: their form as text, and a whole message from a type and some words."""

import re

from ritualkit.core.errors import RitualError

TYPES = {
    "conventional": (
        *("feat", "fix", "docs", "style", "refactor", "perf"),
        *("test", "build", "ci", "chore", "revert"),
    ),
    "typed": ("FIX", "IMPROVE", "NEW"),
}
_SHAPES = {"conventional": "type(scope): subject", "typed": "TYPE: subject"}
_WIP = {"conventional": "chore: WIP subject", "typed": "IMPROVE: WIP subject"}
# What may follow the type: `(scope)` and `!`.
_MARKS = r"(?:\((?P<scope>[^)]*)\))?(?P<breaking>!)?"
# What parts a repeated type from the subject. After a scope only a colon does, since
# `test(x) is slow` names a function. A dash that starts a word, as in `fix --force`, is kept.
_SEPARATOR = r"(?(scope):|(?:[-:\u2013\u2014]|(?=\s)|\Z))(?:[\s:\u2013\u2014]|-+(?!\S))*"


def form(convention: str) -> str:
    """How a message is written, as a phrase. It lists the types and picks none."""
    return f"`{_SHAPES[convention]}` (imperative; type is one of {', '.join(TYPES[convention])})"


def wip_form(convention: str) -> str:
    """A subject for unfinished work, which a commit-msg hook for the convention accepts."""
    return f"`{_WIP[convention]}`"


def compose(
    convention: str, kind: str, message: str, scope: str = "", breaking: bool = False
) -> str:
    """The whole message. `kind` may carry the scope and the `!` itself, as in `feat(api)!`."""
    kind, kind_scope, kind_breaking = _read_type(convention, kind)
    scope, breaking = scope.strip() or kind_scope, breaking or kind_breaking
    words = message.replace("\r\n", "\n").strip()
    while repeat := re.match(kind + _MARKS + _SEPARATOR, words, re.IGNORECASE):
        scope = scope or (repeat["scope"] or "").strip()
        breaking = breaking or bool(repeat["breaking"])
        words = words[repeat.end() :]
    if not words:
        raise RitualError(
            "the message is empty. Say what the commit does, as in --message 'add a filter'."
        )
    if any(mark in scope for mark in "()\r\n"):
        raise RitualError(f"{scope!r} is no scope. Give a short name, as in --scope api.")
    subject, _, body = words.partition("\n")
    head = f"{kind}{f'({scope})' if scope else ''}{'!' if breaking else ''}: {subject.rstrip()}"
    # Without the empty line, git takes the body for more of the subject.
    return "\n\n".join(filter(None, [head, body.lstrip("\n")]))


def _read_type(convention: str, given: str) -> tuple[str, str, bool]:
    for kind in TYPES[convention]:
        if found := re.fullmatch(kind + _MARKS + ":?", given.strip(), re.IGNORECASE):
            return kind, (found["scope"] or "").strip(), bool(found["breaking"])
    raise RitualError(
        f"`{given}` is not a type of this repository's commit convention ({convention}). "
        f"Choose from: {', '.join(TYPES[convention])}."
    )
