"""`git config ritual.enabled false`, without starting git on every tool call."""

from __future__ import annotations

import os

from ritualkit.core import config, files
from ritualkit.core.git import Repo


def applies(repo: Repo) -> bool:
    """Git is asked only if one of its files could hold the setting, or leads to another file."""
    given = "GIT_CONFIG_COUNT" in os.environ or "GIT_CONFIG_PARAMETERS" in os.environ
    return (given or any(map(_could_hold, _config_files(repo)))) and config.opted_out(repo)


def _config_files(repo: Repo) -> list[str]:
    env = os.environ
    home = env.get("HOME") or os.path.expanduser("~")
    return [
        os.path.join(repo.common_dir, "config"),
        os.path.join(repo.git_dir, "config.worktree"),
        env.get("GIT_CONFIG_GLOBAL") or os.path.join(home, ".gitconfig"),
        os.path.join(env.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git/config"),
        env.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig",
    ]


def _could_hold(path: str) -> bool:
    try:
        content = (files.read(path) or b"").lower()
    except OSError:
        return False
    return b"[ritual" in content or b"[include" in content
