"""What the agent hooks remember about each session. All of a repository's work trees share it."""

import os
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from ritualkit.core import clock, files, state
from ritualkit.core.git import Repo
from ritualkit.hooks.agent import context
from ritualkit.hooks.agent.call import Call


class Tree(NamedTuple):
    """What a work tree was like when the session last looked at it."""

    # The state of HEAD's reflog, and its newest line.
    reflog: str = ""
    move: str = ""
    # A fingerprint of each uncommitted file.
    files: dict[str, str] = {}


class Session(NamedTuple):
    # Whether the client announced its start, which it does not for a subagent.
    started: bool = False
    # From when changes are the agent's own work; 0 if that is not known.
    since: float = 0.0
    # The event after which the agent has been waiting for a prompt, if it is waiting.
    idle: str = ""
    # A `Tree` as JSON, under the root of each work tree.
    trees: dict[str, object] = {}
    # When each file was last logged, or asked about.
    settled: dict[str, object] = {}


def name(call: Call) -> str:
    return state.file_name(f"{call.vendor.name}-{call.event.session}")


def editing(call: Call) -> AbstractContextManager[state.Edit[Session]]:
    return state.editing(_path(call.repo, name(call)), Session)


def load(repo: Repo, session: str) -> Session:
    """Another session, given its `name`."""
    return state.load(_path(repo, state.file_name(session)), Session)


def names(repo: Repo) -> list[str]:
    return [entry.removesuffix(".json") for entry in files.listing(_folder(repo))]


def forget_old(call: Call) -> None:
    for folder in (_folder(call.repo), os.path.join(call.repo.shared_dir, context.FOLDER)):
        with suppress(OSError):
            state.forget_old(folder, clock.now())


def _path(repo: Repo, session: str) -> str:
    return os.path.join(_folder(repo), f"{session}.json")


def _folder(repo: Repo) -> str:
    return os.path.join(repo.shared_dir, "agent-sessions")
