"""The commit conventions: their form as text, and a whole message from a type and some words."""

from __future__ import annotations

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
_DASHES = "-\u2013\u2014"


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
    while repeat := _leading_repeat(kind, words):
        repeated_scope, repeated_breaking, words = repeat
        scope, breaking = scope or repeated_scope, breaking or repeated_breaking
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
        if given.strip()[: len(kind)].lower() == kind.lower():
            scope, breaking, rest = _marks(given.strip()[len(kind) :])
            if rest in ("", ":"):
                return kind, scope, breaking
    raise RitualError(
        f"`{given}` is not a type of this repository's commit convention ({convention}). "
        f"Choose from: {', '.join(TYPES[convention])}."
    )


def _marks(text: str) -> tuple[str, bool, str]:
    """The `(scope)` and the `!` with which a text starts, and the rest."""
    scope = ""
    if text.startswith("(") and ")" in text:
        scope, _, text = text[1:].partition(")")
    return scope.strip(), text.startswith("!"), text.removeprefix("!")


def _leading_repeat(kind: str, words: str) -> tuple[str, bool, str] | None:
    if words[: len(kind)].lower() != kind.lower():
        return None
    scope, breaking, rest = _marks(words[len(kind) :])
    if rest and not (rest[0].isspace() or rest[0] in ":" + _DASHES):
        return None
    if words[len(kind) :].startswith("(") and not rest.startswith(":"):
        return None  # A function's name, as in `test(x) is slow`.
    rest = rest.removeprefix(":") if rest[:1] not in _DASHES else rest[1:]
    # A dash that starts a word, as in `fix --force handling`, belongs to the message.
    while (rest := rest.lstrip()) and _starts_with_separator(rest):
        rest = rest[1:]
    return scope, breaking, rest


def _starts_with_separator(text: str) -> bool:
    return text[0] in ":\u2013\u2014" or not text.split(None, 1)[0].strip("-")
