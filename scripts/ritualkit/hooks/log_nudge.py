"""At stop, asks once for the session log, if this session changed work that no log covers.

A session's state holds `since`, the start of the time that is the agent's own; `trees`, what each
work tree was like when last seen; and `settled`, when each file was last logged or asked about.
"""

from __future__ import annotations

import os

from ritualkit.core import clock, kit, words
from ritualkit.hooks import babysitting, session_work, sessions
from ritualkit.memory import owed, stems, stubs
from ritualkit.vendors import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ritualkit.hooks.call import Call

# Files are stamped by a coarser clock than ours.
_CLOCK_SLACK = 0.01


def on_start(call: Call) -> None:
    """Note what was there already. A session that was only compacted keeps its note."""
    if not _is_on(call):
        return
    sessions.forget_old(call, clock.now())
    with sessions.update(call) as session:
        if _since(session) is None:
            _look(call, session)
            session.update(since=clock.now() - _CLOCK_SLACK, idle=True)


def on_prompt(call: Call) -> None:
    """What changed while the agent was waiting for this prompt is the user's own work."""
    if not _is_on(call):
        return
    with sessions.update(call) as session:
        if session.pop("idle", False) or _since(session) is None:
            session["since"] = clock.now() - _CLOCK_SLACK


def on_stop(call: Call) -> events.Reply | None:
    if call.event.subagent or not _is_on(call):
        return None
    now = clock.now()
    with sessions.update(call) as session:
        since = _since(session)
        changed = _look(call, session)
        session.update(since=now - _CLOCK_SLACK, idle=True)
        work = _settle(call, session, owed.work(changed, call.config), now)
    if not work or since is None or call.event.repeated or _is_logged(call, changed, since):
        return None
    return (
        None if babysitting.is_quiet(call.repo) else events.Reply(events.CONTINUE, _request(work))
    )


def _is_on(call: Call) -> bool:
    return call.config.flag("memory.enabled") and call.config.flag("memory.ask_for_log")


def _since(session: dict[str, Any]) -> float | None:
    since = session.get("since")
    return since if isinstance(since, (int, float)) else None


def _table(values: dict[str, Any], key: str) -> dict[str, Any]:
    table = values.get(key)
    values[key] = table = table if isinstance(table, dict) else {}
    return table


def _look(call: Call, session: dict[str, Any]) -> list[str]:
    """The files that the agent has changed since the last look, which this one replaces."""
    repo, since = call.repo, _since(session)
    tree = _table(_table(session, "trees"), repo.root)
    before, seen = _table(tree, "files"), tree.get("move")
    mark = session_work.reflog_mark(repo)
    moves = [] if mark and mark == tree.get("reflog") else session_work.moves(repo)
    dirty = session_work.fingerprints(repo, session_work.uncommitted(repo))
    tree.update(reflog=mark, move=moves[0] if moves else seen, files=dirty)
    if since is None:
        return []
    committed = session_work.committed(repo, moves, since, seen)
    found = session_work.fingerprints(repo, committed) | dirty
    return session_work.touched(repo, (p for p in found if found[p] != before.get(p)), since)


def _settle(call: Call, session: dict[str, Any], work: list[str], now: float) -> list[str]:
    """Marks `work` as dealt with, and gives it back unless all of it was.

    Going over the same files again, within the session window, is still the same work.
    """
    oldest = now - 60 * call.config.number("memory.session_window_minutes")
    settled = {
        path: moment
        for path, moment in _table(session, "settled").items()
        if isinstance(moment, (int, float)) and oldest <= moment <= now
    }
    session["settled"] = dict.fromkeys(work, now) | settled
    return [] if settled.keys() >= set(work) else sorted(work)


def _is_logged(call: Call, changed: list[str], since: float) -> bool:
    """Whether a real log was written meanwhile. Where git ignores logs, their names tell."""
    logs = [path for path in changed if stems.is_log_path(path)]
    recent = [stem for stem in stems.listed(call.repo.root)[-5:] if stems.is_timed(stem)]
    new = [stems.path(s) for s in recent if stems.at(since) <= s[:17] <= stems.at(clock.now())]
    logs += session_work.touched(call.repo, new, since)
    return any(
        os.path.isfile(call.repo.path(log)) and not stubs.is_stub_file(call.repo.root, log)
        for log in logs
    )


def _request(work: list[str]) -> str:
    return (
        f"This session changed {words.count(len(work), 'file')}, and no session log covers that. "
        f"Write the log now with `{kit.COMMAND} log`, as AGENTS.md describes: one line for a small "
        "change, a full log if a fact or decision changed. Then finish."
    )
