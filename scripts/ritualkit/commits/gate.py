"""What the user has allowed one session to do in one work tree."""

from __future__ import annotations

import os

from ritualkit.core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ritualkit.core.git import Repo


def guard_lifted(repo: Repo, session: str) -> bool:
    return bool(session) and state.read(_path(repo, session)).get("lifted") is True


def _path(repo: Repo, session: str) -> str:
    return os.path.join(repo.state_dir, "gates", state.file_name(session) + ".json")
