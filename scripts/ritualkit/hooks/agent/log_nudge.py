"""At stop, asks once for the session log, if this session changed work that no log covers."""

import os

from ritualkit.core import clock, kit, state, words
from ritualkit.hooks import babysitting
from ritualkit.hooks.agent import session_work, sessions, tool_calls
from ritualkit.hooks.agent.call import Call
from ritualkit.hooks.agent.sessions import Session, Tree
from ritualkit.memory import owed, stems, stubs
from ritualkit.vendors import events

# Files are stamped by a coarser clock than ours.
_CLOCK_SLACK = 0.01


def on_start(call: Call) -> None:
    """Note what was there already. A session that is compacted in mid-turn keeps its note."""
    if not _is_on(call):
        return
    sessions.forget_old(call, clock.now())
    with sessions.editing(call) as edit:
        session = edit.value._replace(started=True)
        if not session.since or session.idle == events.STOP:
            session = _note_tree(call, session)._replace(since=_now(), idle=events.START)
        edit.value = session


def on_prompt(call: Call) -> None:
    """What changed while the agent was waiting for this prompt is the user's own work."""
    if not _is_on(call):
        return
    with sessions.editing(call) as edit:
        session = edit.value if edit.value.since else _note_tree(call, edit.value)
        if session.idle or not session.since:
            edit.value = session._replace(since=_now(), idle="")


def on_stop(call: Call) -> events.Reply | None:
    if call.event.subagent or not _is_on(call):
        return None
    now, runs = _now(), tool_calls.load(call)
    with sessions.editing(call) as edit:
        # A session that was under way when the kit arrived is known only by its tool calls.
        since = edit.value.since or tool_calls.first_start(runs, sessions.name(call))
        session, changed = _changes(call, edit.value, since)
        changed = _without_others(call, changed, runs)
        work, settled = owed.work(changed, call.config), _recently_settled(call, session, now)
        edit.value = session._replace(
            since=now, idle=events.STOP, settled=dict.fromkeys(work, now) | settled
        )
    if not since or call.event.repeated or settled.keys() >= set(work):
        return None
    if _is_logged(call, changed, since) or babysitting.is_quiet(call.repo):
        return None
    return events.Reply(events.CONTINUE, _request(work))


def _is_on(call: Call) -> bool:
    return call.config.flag("memory.enabled") and call.config.flag("memory.ask_for_log")


def _now() -> float:
    return clock.now() - _CLOCK_SLACK


def _note_tree(call: Call, session: Session) -> Session:
    return _changes(call, session, None)[0]


def _changes(call: Call, session: Session, since: float | None) -> tuple[Session, list[str]]:
    """The session with the work tree as it is now, and the files changed after `since`."""
    repo = call.repo
    before = state.from_json(session.trees.get(repo.root), Tree)
    reflog = session_work.reflog_mark(repo)
    moves = [] if reflog and reflog == before.reflog else session_work.moves(repo)
    dirty = session_work.fingerprints(repo, session_work.uncommitted(repo))
    tree = Tree(reflog, moves[0] if moves else before.move, dirty)
    session = session._replace(trees=session.trees | {repo.root: tree._asdict()})
    if since is None:
        return session, []
    committed = session_work.committed(repo, moves, since, before.move)
    found = session_work.fingerprints(repo, committed) | dirty
    differing = [path for path in found if found[path] != before.files.get(path)]
    return session, session_work.touched(repo, differing, since)


def _without_others(call: Call, changed: list[str], runs: list[tool_calls.Run]) -> list[str]:
    """Leaves out what another session in this work tree wrote, and will be asked about itself.

    Some clients give a subagent a session of its own, but never a start.
    """
    others = {run.session for run in runs} - {sessions.name(call)}
    others = {name for name in others if sessions.load(call, name).started}
    if not others:
        return changed
    times = {path: session_work.last_change(call.repo.path(path)) for path in changed}
    return [path for path in changed if tool_calls.writer(runs, times[path]) not in others]


def _recently_settled(call: Call, session: Session, now: float) -> dict[str, object]:
    """Going over the same files again, within the session window, is still the same work."""
    oldest = now - 60 * call.config.number("memory.session_window_minutes")
    return {
        path: moment
        for path, moment in session.settled.items()
        if isinstance(moment, float) and oldest <= moment <= now
    }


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
