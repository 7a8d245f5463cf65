"""Where a memory's disposable caches go."""

from __future__ import annotations

import os

from ritualkit.core import git, state


def folder(root: str) -> str:
    """Under the git directory, or in the user's cache for a memory outside any repository."""
    repo = git.find(root)
    if repo and repo.root == root:
        return repo.state_dir
    return os.path.join(
        repo.state_dir if repo else state.user_cache(), "memories", state.file_name(root)
    )
