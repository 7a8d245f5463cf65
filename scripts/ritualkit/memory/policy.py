"""The numbers in `memory/decay-policy.md`. The commit hook reads them, so no `re` here."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from ritualkit.core import text
from ritualkit.core.settings import Setting, variable

FILE = "memory/decay-policy.md"
_MAX_BYTES = 1 << 20
_MAX_DIGITS = 9


class Policy:
    """The class holds the defaults. Windows and intervals count sessions, not days."""

    working_window = 3
    active_window = 8
    archive_window = 20
    review_every = 10
    continuity_max_facts = 30
    continuity_max_lines = 600
    closed_narrative_max_lines = 150
    verify_invariants_every = 40
    thread_stale_window = 40
    core_min_uses = 12
    core_min_reviews = 5
    enabled = False  # Whether a review proposes facts for the core tier.

    def __init__(self) -> None:
        # Set when the file could not be read, and the defaults stand in for it.
        self.unreadable: text.UnreadableError | None = None
        self.problems: list[str] = []


NUMBERS = tuple(key for key, value in vars(Policy).items() if type(value) is int and key[0] != "_")


def load(root: str, env: Mapping[str, str] = os.environ) -> Policy:
    """Never fails. `RITUAL_REVIEW_EVERY` and the like override the file."""
    try:
        source = text.read(os.path.join(root, FILE), FILE, _MAX_BYTES)
    except text.UnreadableError as error:
        policy = parse("", env)
        policy.unreadable = error
        return policy
    return parse(source.plain if source else "", env)


def parse(source: str, env: Mapping[str, str]) -> Policy:
    policy = Policy()
    source = source.lower().replace("*", "").replace("`", "").replace("\xa0", " ")
    policy.enabled = next(_values(source, "enabled"), "").startswith("true")
    for key in NUMBERS:
        if digits := next(filter(None, map(_leading_digits, _values(source, key))), ""):
            setattr(policy, key, int(digits[:_MAX_DIGITS]))
        if given := env.get(variable(key)):
            setting = Setting(0)
            if setting.accepts(value := setting.parse(given)):
                setattr(policy, key, value)
            else:
                policy.problems.append(
                    f"{variable(key)} is {given!r}. Set it to {setting.expected}."
                )
    return policy


def _values(source: str, key: str) -> Iterator[str]:
    """The start of whatever follows each `key:`."""
    at = source.find(key)
    while at >= 0:
        before, end = source[at - 1 : at], at + len(key)
        rest = source[end : end + 200].lstrip(" \t")
        if rest.startswith(":") and not (before.isalnum() or before == "_"):
            yield rest[1:].lstrip(" \t")
        at = source.find(key, end)


def _leading_digits(value: str) -> str:
    return value[: len(value) - len(value.lstrip("0123456789"))]
