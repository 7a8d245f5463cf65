"""What the agent hooks remember about each session. All of a repository's work trees share it."""

from __future__ import annotations

import os
from typing import Any

from ritualkit.core import files, state
from ritualkit.hooks.agent.call import Call

_KEEP_SECONDS = 30 * 24 * 60 * 60


def name(call: Call) -> str:
    return state.file_name(f"{call.vendor.name}-{call.event.session}")


def update(call: Call) -> state.Update:
    return state.Update(_path(call, name(call)))


def read(call: Call, session: str) -> dict[str, Any]:
    """What is known of another session, given its `name`."""
    return state.read(_path(call, state.file_name(session)))


def forget_old(call: Call, now: float) -> None:
    with files.Lock(_folder(call)):
        for entry in files.listing(_folder(call)):
            path = os.path.join(_folder(call), entry)
            if os.lstat(path).st_mtime < now - _KEEP_SECONDS:
                files.remove(path)


def _path(call: Call, session: str) -> str:
    return os.path.join(_folder(call), f"{session}.json")


def _folder(call: Call) -> str:
    return os.path.join(call.repo.shared_dir, "agent-sessions")
