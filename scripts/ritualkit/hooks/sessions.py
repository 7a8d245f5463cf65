"""What the agent hooks remember about each session. All of a repository's work trees share it."""

from __future__ import annotations

import os

from ritualkit.core import files, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ritualkit.hooks.call import Call

_KEEP_SECONDS = 30 * 24 * 60 * 60


def update(call: Call) -> state.Update:
    name = state.file_name(f"{call.vendor.name}-{call.event.session}")
    return state.Update(os.path.join(_folder(call), f"{name}.json"))


def forget_old(call: Call, now: float) -> None:
    with files.Lock(_folder(call)):
        for name in files.listing(_folder(call)):
            path = os.path.join(_folder(call), name)
            if os.lstat(path).st_mtime < now - _KEEP_SECONDS:
                files.remove(path)


def _folder(call: Call) -> str:
    return os.path.join(call.repo.shared_dir, "agent-sessions")
