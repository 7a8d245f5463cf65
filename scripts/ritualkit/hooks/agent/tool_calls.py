"""When each session's tool calls ended in a work tree, which tells whose a change is.

A file was written by the first call that ended after it changed. This is noted after every call,
so one entry stands for a session's whole run of calls, up to another session's next one.
"""

import os
from typing import NamedTuple

from ritualkit.core import clock, state
from ritualkit.core.git import Repo
from ritualkit.hooks.agent import sessions
from ritualkit.hooks.agent.call import Call

_MOST_RUNS = 200
# An edit is on disk a moment before its hook runs. How long a shell command took is not known.
_EDIT_SECONDS = 5


class Run(NamedTuple):
    session: str
    # From when changes can be this run's, and when its last call ended.
    start: float
    end: float


class _Stored(NamedTuple):
    runs: tuple[Run, ...] = ()


def note(call: Call) -> None:
    with state.editing(_path(call.repo), _Stored) as edit:
        runs, session, now = _checked(edit.value), sessions.name(call), clock.now()
        if runs and runs[-1].session == session:
            start = runs.pop().start
        else:
            start = now if call.event.command else now - _EDIT_SECONDS
        edit.value = _Stored((*runs[-_MOST_RUNS:], Run(session, start, now)))


def load(repo: Repo) -> list[Run]:
    """Oldest first."""
    return _checked(state.load(_path(repo), _Stored))


def first_start(runs: list[Run], session: str) -> float | None:
    return next((run.start for run in runs if run.session == session), None)


def writer(runs: list[Run], changed: float) -> str | None:
    """The session that changed a file at that time. None if no call has ended since."""
    return next((run.session for run in runs if run.end >= changed), None)


def _checked(stored: _Stored) -> list[Run]:
    try:
        return [Run(str(name), float(start), float(end)) for name, start, end in stored.runs]
    except (TypeError, ValueError, OverflowError):
        return []


def _path(repo: Repo) -> str:
    return os.path.join(repo.state_dir, "tool-calls", "runs.json")
