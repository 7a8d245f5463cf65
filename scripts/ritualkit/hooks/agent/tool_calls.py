"""When each session's tool calls ended in a work tree, which tells whose a change is.

A file was written by the first call that ended after it changed. This is noted after every call,
so one entry stands for a session's whole run of calls, up to another session's next one.
"""

from __future__ import annotations

import os
from typing import Any

from ritualkit.core import clock, state
from ritualkit.hooks.agent import sessions
from ritualkit.hooks.agent.call import Call

# The session, the time from which changes can be this run's, and the end of its last call.
Run = tuple[str, float, float]

_MOST_RUNS = 200
# An edit is on disk a moment before its hook runs. How long a shell command took is not known.
_EDIT_SECONDS = 5


def note(call: Call) -> None:
    with state.Update(_path(call)) as stored:
        runs, name, now = _runs(stored), sessions.name(call), clock.now()
        if runs and runs[-1][0] == name:
            start = runs.pop()[1]
        else:
            start = now if call.event.command else now - _EDIT_SECONDS
        stored["runs"] = [*runs[-_MOST_RUNS:], (name, start, now)]


def load(call: Call) -> list[Run]:
    """Oldest first."""
    return _runs(state.read(_path(call)))


def first_start(runs: list[Run], session: str) -> float | None:
    return next((start for name, start, _ in runs if name == session), None)


def writer(runs: list[Run], changed: float) -> str | None:
    """The session that changed a file at that time. None if no call has ended since."""
    return next((name for name, _, end in runs if end >= changed), None)


def _runs(stored: dict[str, Any]) -> list[Run]:
    try:
        return [(str(name), float(start), float(end)) for name, start, end in stored["runs"]]
    except (KeyError, TypeError, ValueError, OverflowError):
        return []


def _path(call: Call) -> str:
    return os.path.join(call.repo.state_dir, "tool-calls", "runs.json")
