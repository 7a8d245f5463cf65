"""What the user has allowed one session to do in one work tree.

Only the user's typed command may allow anything, and it reaches us through `ritual hook`. An agent
can run that too, so whatever is allowed while its shell runs `ritual hook` is withdrawn.
"""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

from ritualkit.core import clock, files, state
from ritualkit.core.git import Repo

COMMIT, AMEND = "commit", "amend"
OPEN_SECONDS = 3600
# Too soon after the start of a shell call for a person to have broken it off and typed a command.
_REFLEX_SECONDS = 2
# A client may wait for the user's approval between our hook and the shell call.
_CALLER_SECONDS = 600


class Flow(NamedTuple):
    """An open gate. It is for the commit that was checked out, so any new commit uses it up."""

    session: str = ""
    vendor: str = ""
    kind: str = ""
    head: str = ""
    time: float = 0.0
    staged_only: bool = False
    # Whether git has refused an attempt.
    failed: bool = False


class _Session(NamedTuple):
    # The fields of its `Flow`; empty while the gate is closed.
    flow: Mapping[str, object] = {}
    # When the guard was lifted, and when the agent's shell began to run `ritual hook`; else 0.
    lifted: float = 0.0
    hook_call: float = 0.0
    # Whether a command came during that shell call.
    doubted: bool = False

    @property
    def open_flow(self) -> Flow:
        return state.from_json(self.flow, Flow)

    def is_from_user(self, granted: float) -> bool:
        return 0 < granted < (self.hook_call or float("inf"))


class Caller(NamedTuple):
    session: str = ""
    vendor: str = ""
    time: float = 0.0


def guard_lifted(repo: Repo, session: str) -> bool:
    return _load(repo, session).lifted > 0


def toggle_guard(repo: Repo, session: str) -> bool:
    """Whether the guard is lifted now."""
    with _editing(repo, session) as edit:
        edit.value = edit.value._replace(lifted=0.0 if edit.value.lifted else clock.now())
    return edit.value.lifted > 0


def open_flow(repo: Repo, session: str, vendor: str, kind: str, staged_only: bool = False) -> None:
    flow = Flow(session, vendor, kind, repo.head() or "", clock.now(), staged_only)
    with _editing(repo, session) as edit:
        edit.value = edit.value._replace(flow=flow._asdict())
    files.remove(_caller_path(repo))
    state.forget_old(_folder(repo), clock.now())


def close_flow(repo: Repo, session: str) -> None:
    with _editing(repo, session) as edit:
        edit.value = edit.value._replace(flow={})


def note_failure(repo: Repo, session: str) -> None:
    with _editing(repo, session) as edit:
        edit.value = edit.value._replace(flow=edit.value.open_flow._replace(failed=True)._asdict())


def open_flows(repo: Repo) -> list[Flow]:
    """Those of every session in this work tree."""
    head, now, found = repo.head() or "", clock.now(), []
    for name in files.listing(_folder(repo)):
        stored = state.load(os.path.join(_folder(repo), name), _Session)
        flow = stored.open_flow
        is_current = name.endswith(".json") and flow.head == head and now - flow.time < OPEN_SECONDS
        if is_current and stored.is_from_user(flow.time):
            found.append(flow)
    return found


def note_caller(repo: Repo, session: str, vendor: str) -> None:
    """This session's shell is about to commit, amend or log, and may not know its own session."""
    with state.editing(_caller_path(repo), Caller) as edit:
        edit.value = Caller(session, vendor, clock.now())


def forget_caller(repo: Repo, session: str) -> None:
    if state.load(_caller_path(repo), Caller).session == session:
        files.remove(_caller_path(repo))


def caller(repo: Repo, vendor: str | None) -> Caller | None:
    """The session that was last noted, if that was lately, and in this client if one is given."""
    noted = state.load(_caller_path(repo), Caller)
    recent = clock.now() - noted.time < _CALLER_SECONDS
    return noted if recent and vendor in (None, noted.vendor) else None


def begin_hook_call(repo: Repo, session: str) -> None:
    with _editing(repo, session) as edit:
        edit.value = edit.value._replace(hook_call=clock.now(), doubted=False)


def note_command(repo: Repo, session: str) -> bool:
    """Record that a command came, and tell whether it can be the user's."""
    began = _load(repo, session).hook_call
    if 0 <= clock.now() - began < _REFLEX_SECONDS:
        return False
    if began:
        with _editing(repo, session) as edit:
            edit.value = edit.value._replace(doubted=True)
    return True


def end_hook_call(repo: Repo, session: str, *, ran: bool) -> bool:
    """Withdraw what was allowed during a call that ran, and tell whether a command came in it.

    A call that never reported its end was declined or broken off, and the user spoke after it.
    """
    if not _load(repo, session).hook_call:
        return False
    with _editing(repo, session) as edit:
        before = edit.value
        keeps_flow = not ran or before.is_from_user(before.open_flow.time)
        stays_lifted = not ran or before.is_from_user(before.lifted)
        edit.value = _Session(
            before.flow if keeps_flow else {}, before.lifted if stays_lifted else 0.0
        )
    return before.doubted and ran


def _load(repo: Repo, session: str) -> _Session:
    return state.load(_path(repo, session), _Session)


def _editing(repo: Repo, session: str) -> AbstractContextManager[state.Edit[_Session]]:
    return state.editing(_path(repo, session), _Session)


def _folder(repo: Repo) -> str:
    return os.path.join(repo.state_dir, "gates")


def _path(repo: Repo, session: str) -> str:
    return os.path.join(_folder(repo), state.file_name(session) + ".json")


def _caller_path(repo: Repo) -> str:
    return os.path.join(_folder(repo), "caller")
