"""The numbers in `memory/decay-policy.md`."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ritualkit.core import text
from ritualkit.core.settings import Setting, variable

FILE = "memory/decay-policy.md"
_MAX_BYTES = 1 << 20


class Policy(NamedTuple):
    """Windows and intervals count sessions, not days."""

    working_window: int = 3
    active_window: int = 8
    archive_window: int = 20
    # In format 2, a fact fades only once it has been idle for this many days as well.
    archive_after_days: int = 30
    review_every: int = 10
    continuity_max_facts: int = 30
    continuity_max_lines: int = 600
    closed_narrative_max_lines: int = 150
    verify_invariants_every: int = 40
    thread_stale_window: int = 40
    core_min_uses: int = 12
    core_min_reviews: int = 5
    # Whether a review proposes facts for the core tier.
    enabled: bool = False
    # Set when the file could not be read, and the defaults stand in for it.
    unreadable: text.UnreadableError | None = None
    # What is wrong with the variables that override the file.
    problems: tuple[str, ...] = ()


NUMBERS = tuple(key for key, value in Policy._field_defaults.items() if type(value) is int)


def load(root: str, env: Mapping[str, str] = os.environ) -> Policy:
    """Never fails. `RITUAL_REVIEW_EVERY` and the like override the file."""
    try:
        source = text.read(os.path.join(root, FILE), FILE, _MAX_BYTES)
    except text.UnreadableError as error:
        return parse("", env)._replace(unreadable=error)
    return parse(source.plain if source else "", env)


def parse(source: str, env: Mapping[str, str]) -> Policy:
    source = re.sub("[*`]", "", source.lower()).replace("\xa0", " ")
    values: dict[str, Any] = {"enabled": bool(re.search(r"\benabled[ \t]*:[ \t]*true", source))}
    problems = []
    setting = Setting(0)
    for key in NUMBERS:
        if found := re.search(rf"\b{key}[ \t]*:[ \t]*([0-9]{{1,9}})", source):
            values[key] = int(found[1])
        if given := env.get(variable(key)):
            if setting.accepts(value := setting.parse(given)):
                values[key] = value
            else:
                problems.append(f"{variable(key)} is {given!r}. Set it to {setting.expected}.")
    return Policy(**values, problems=tuple(problems))
