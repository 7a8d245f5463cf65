"""What the user has allowed one session to do in one work tree.

A session's file holds its open flow, the time at which the user lifted the guard, and the start of
a shell call that runs `ritual hook`. What is allowed during such a call is the agent's own doing.
"""

from __future__ import annotations

import os
from typing import Any

from ritualkit.core import clock, files, state
from ritualkit.core.git import Repo

COMMIT, AMEND = "commit", "amend"
OPEN_SECONDS = 3600
_KEEP_SECONDS = 30 * 86_400
# Too soon after the start of a shell call for a person to have broken it off and typed a command.
_REFLEX_SECONDS = 2
# A client may wait for the user's approval between our hook and the shell call.
_CALLER_SECONDS = 600


class Flow:
    """An open gate. It is for the commit that was checked out, so any new commit uses it up."""

    def __init__(self, session: str, stored: dict[str, Any]) -> None:
        self.session = session
        self.kind = str(stored.get("kind"))
        self.head = str(stored.get("head"))
        self.vendor = str(stored.get("vendor"))
        self.time = _moment(stored, "time")
        self.staged_only = stored.get("staged_only") is True
        self.failed = stored.get("failed") is True


def guard_lifted(repo: Repo, session: str) -> bool:
    return _moment(state.read(_path(repo, session)), "lifted") > 0


def toggle_guard(repo: Repo, session: str) -> bool:
    """Whether the guard is lifted now."""
    with _update(repo, session) as stored:
        if not stored.pop("lifted", None):
            stored["lifted"] = clock.now()
        return "lifted" in stored


def open_flow(repo: Repo, session: str, vendor: str, kind: str, staged_only: bool = False) -> None:
    facts = {"kind": kind, "head": repo.head() or "", "vendor": vendor, "staged_only": staged_only}
    with _update(repo, session) as stored:
        stored["flow"] = {**facts, "session": session, "time": clock.now()}
    _forget_old(repo)


def close_flow(repo: Repo, session: str) -> None:
    with _update(repo, session) as stored:
        stored.pop("flow", None)


def note_failure(repo: Repo, session: str) -> None:
    with _update(repo, session) as stored:
        if flow := _flow(stored):
            flow["failed"] = True


def open_flows(repo: Repo) -> list[Flow]:
    """Those of every session in this work tree."""
    head, now, found = repo.head() or "", clock.now(), []
    for name in files.listing(_folder(repo)):
        stored = state.read(os.path.join(_folder(repo), name)) if name.endswith(".json") else {}
        flow = Flow(str(_flow(stored).get("session")), _flow(stored))
        if _is_users(stored, flow.time) and flow.head == head and now - flow.time < OPEN_SECONDS:
            found.append(flow)
    return found


def note_caller(repo: Repo, session: str, vendor: str) -> None:
    """This session's shell is about to commit or amend, and may not know its own name."""
    with state.Update(_caller_path(repo)) as stored:
        stored.update(session=session, vendor=vendor, time=clock.now())


def caller(repo: Repo, vendor: str | None) -> str | None:
    """The session that was last noted, if that was lately, and in this client if one is given."""
    stored = state.read(_caller_path(repo))
    recent = clock.now() - _moment(stored, "time") < _CALLER_SECONDS
    return str(stored.get("session")) if recent and vendor in (None, stored.get("vendor")) else None


def begin_hook_call(repo: Repo, session: str) -> None:
    with _update(repo, session) as stored:
        stored["hook_call"] = clock.now()
        stored.pop("doubted", None)


def note_command(repo: Repo, session: str) -> bool:
    """A command came. Tells whether it can be the user's."""
    began = _moment(state.read(_path(repo, session)), "hook_call")
    if 0 <= clock.now() - began < _REFLEX_SECONDS:
        return False
    if began:
        with _update(repo, session) as stored:
            stored["doubted"] = True
    return True


def end_hook_call(repo: Repo, session: str, *, ran: bool) -> bool:
    """Withdraw what was allowed during a call that ran, and tell whether a command came in it.

    A call that never reported its end was declined or broken off, and the user spoke after it.
    """
    if "hook_call" not in state.read(_path(repo, session)):
        return False
    with _update(repo, session) as stored:
        times = {"lifted": _moment(stored, "lifted"), "flow": _moment(_flow(stored), "time")}
        forged = [
            key for key, time in times.items() if ran and time and not _is_users(stored, time)
        ]
        for key in [*forged, "hook_call"]:
            stored.pop(key, None)
        return bool(stored.pop("doubted", False)) and ran


def _is_users(stored: dict[str, Any], granted: float) -> bool:
    return 0 < granted < (_moment(stored, "hook_call") or float("inf"))


def _flow(stored: dict[str, Any]) -> dict[str, Any]:
    flow = stored.get("flow")
    return flow if isinstance(flow, dict) else {}


def _moment(stored: dict[str, Any], key: str) -> float:
    value = stored.get(key)
    return value if isinstance(value, float) else 0


def _forget_old(repo: Repo) -> None:
    with files.Lock(_folder(repo)):
        files.remove(_caller_path(repo))
        for name in files.listing(_folder(repo)):
            path = os.path.join(_folder(repo), name)
            if clock.now() - os.lstat(path).st_mtime > _KEEP_SECONDS:
                files.remove(path)


def _update(repo: Repo, session: str) -> state.Update:
    return state.Update(_path(repo, session))


def _folder(repo: Repo) -> str:
    return os.path.join(repo.state_dir, "gates")


def _path(repo: Repo, session: str) -> str:
    return os.path.join(_folder(repo), state.file_name(session) + ".json")


def _caller_path(repo: Repo) -> str:
    return os.path.join(_folder(repo), "caller")
