"""At stop, asks once for the session log, if this session changed work that no log covers.

A session's state holds `since`, the start of the time that is the agent's own; `trees`, what each
work tree was like when last seen; `settled`, when each file was last logged or asked about; and
`idle`, the event after which the agent has been waiting for a prompt.
"""

from __future__ import annotations

import os
from typing import Any

from ritualkit.core import clock, kit, words
from ritualkit.hooks import babysitting
from ritualkit.hooks.agent import session_work, sessions, tool_calls
from ritualkit.hooks.agent.call import Call
from ritualkit.memory import owed, stems, stubs
from ritualkit.vendors import events

# Files are stamped by a coarser clock than ours.
_CLOCK_SLACK = 0.01


def on_start(call: Call) -> None:
    """Note what was there already. A session that is compacted in mid-turn keeps its note."""
    if not _is_on(call):
        return
    sessions.forget_old(call, clock.now())
    with sessions.update(call) as session:
        session["started"] = True
        if _since(session) is None or session.get("idle") == events.STOP:
            _look(call, session, None)
            session.update(since=clock.now() - _CLOCK_SLACK, idle=events.START)


def on_prompt(call: Call) -> None:
    """What changed while the agent was waiting for this prompt is the user's own work."""
    if not _is_on(call):
        return
    with sessions.update(call) as session:
        if _since(session) is None:  # No start was heard.
            _look(call, session, None)
        if session.pop("idle", False) or _since(session) is None:
            session["since"] = clock.now() - _CLOCK_SLACK


def on_stop(call: Call) -> events.Reply | None:
    if call.event.subagent or not _is_on(call):
        return None
    now, runs = clock.now(), tool_calls.load(call)
    with sessions.update(call) as session:
        # A session that was under way when the kit arrived is known only by its tool calls.
        since = _since(session) or tool_calls.first_start(runs, sessions.name(call))
        changed = _own(call, _look(call, session, since), runs)
        session.update(since=now - _CLOCK_SLACK, idle=events.STOP)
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


def _look(call: Call, session: dict[str, Any], since: float | None) -> list[str]:
    """The files changed after `since` and after the last look, which this one replaces."""
    repo = call.repo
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


def _own(call: Call, changed: list[str], runs: list[tool_calls.Run]) -> list[str]:
    """Leaves out what another session in this work tree wrote, and will be asked about itself.

    Some clients give a subagent a session of its own, but never a start.
    """
    others = {name for name, _, _ in runs} - {sessions.name(call)}
    others = {name for name in others if sessions.read(call, name).get("started")}
    if not others:
        return changed
    times = {path: session_work.last_change(call.repo.path(path)) for path in changed}
    return [path for path in changed if tool_calls.writer(runs, times[path]) not in others]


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
