"""A private set-up: one clone only, with its settings and memory under the common git directory."""

import os

from ritualkit.core import state
from ritualkit.core.git import KIT_FOLDER, Repo


def is_on(repo: Repo) -> bool:
    """A branch on which the team has enabled the kit goes by the team's set-up."""
    if not os.path.exists(repo.private_marker):
        return False
    manifest = state.read(repo.path(KIT_FOLDER, "manifest.json"))
    return not manifest or manifest.get("private") is True


def is_overtaken(repo: Repo) -> bool:
    """Whether the clone has a private set-up, and this branch has the team's."""
    return os.path.exists(repo.private_marker) and not is_on(repo)


def memory(repo: Repo) -> str:
    return os.path.join(repo.private_dir, "memory")
