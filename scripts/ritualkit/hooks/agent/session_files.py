"""The files that one agent session has changed, apart from the user's and other sessions'."""

from typing import NamedTuple

from ritualkit.core import state
from ritualkit.core.git import Repo
from ritualkit.hooks.agent import session_work, sessions, tool_calls
from ritualkit.hooks.agent.sessions import Session, Tree


class Changed(NamedTuple):
    files: list[str]
    # False where no hook has watched the session, and these are all the uncommitted files.
    is_exact: bool


def changed(repo: Repo, name: str) -> Changed:
    """For the session's log: its files in this turn, and in the turns just before."""
    session = sessions.load(repo, name) if name else Session()
    if not session.since or repo.root not in session.trees:
        return Changed(session_work.uncommitted(repo), is_exact=False)
    recent = without_others(repo, name, since(repo, session, session.since)[1])
    return Changed(sorted({*recent, *session.settled}), is_exact=True)


def since(repo: Repo, session: Session, moment: float | None) -> tuple[Session, list[str]]:
    """The session with the work tree as it is now, and the files changed after `moment`."""
    before = state.from_json(session.trees.get(repo.root), Tree)
    reflog = session_work.reflog_mark(repo)
    moves = [] if reflog and reflog == before.reflog else session_work.moves(repo)
    dirty = session_work.fingerprints(repo, session_work.uncommitted(repo))
    tree = Tree(reflog, moves[0] if moves else before.move, dirty)
    session = session._replace(trees=session.trees | {repo.root: tree._asdict()})
    if moment is None:
        return session, []
    committed = session_work.committed(repo, moves, moment, before.move)
    found = session_work.fingerprints(repo, committed) | dirty
    differing = [path for path in found if found[path] != before.files.get(path)]
    return session, session_work.touched(repo, differing, moment)


def without_others(repo: Repo, name: str, paths: list[str]) -> list[str]:
    """Leaves out what another session in this work tree wrote, and will be asked about itself.

    Some clients give a subagent a session of its own, but never a start.
    """
    runs = tool_calls.load(repo)
    others = {run.session for run in runs} - {name}
    others = {other for other in others if sessions.load(repo, other).started}
    if not others:
        return paths
    times = {path: session_work.last_change(repo.path(path)) for path in paths}
    return [path for path in paths if tool_calls.writer(runs, times[path]) not in others]
