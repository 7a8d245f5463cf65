"""What this work tree remembers about babysitting, so that hooks can ask without a network.

The lease itself lives on the remote. Hooks read this on every tool call, so it imports little.
A pull request is named by its key, `owner/name#number` in lower case.
"""

from __future__ import annotations

import os
from typing import Any, TypeAlias

from ritualkit.core import journal, state
from ritualkit.core.git import Repo

Table: TypeAlias = dict[str, dict[str, Any]]

# After a terminal result the agent only notifies the user. The end of its turn cuts this short.
QUIET_SECONDS = 10 * 60
QUIET_AFTER_STOP_SECONDS = 60
# A grant that no lease has taken up, and one whose babysitter died, must not stay open for good.
_UNUSED_GRANT_SECONDS = 60 * 60
_GRANT_SECONDS = 24 * 60 * 60


def _path(repo: Repo) -> str:
    return os.path.join(repo.state_dir, "babysitting", "state.json")


def _live(values: dict[str, Any], name: str, now: float) -> Table:
    """The entries of one table that have not run out. None is ever set further off than a day."""
    table = values.get(name)
    return {
        key: entry
        for key, entry in (table.items() if isinstance(table, dict) else ())
        if isinstance(entry, dict)
        and isinstance(entry.get("until"), (int, float))
        and 0 < entry["until"] - now <= _GRANT_SECONDS + 1
    }


def is_quiet(repo: Repo, now: float) -> bool:
    values = state.read(_path(repo))
    return bool(_live(values, "leases", now) or _live(values, "ended", now))


def leases(repo: Repo, now: float) -> Table:
    """The leases held here, by key. Each has its `session` and `branch`."""
    return _live(state.read(_path(repo)), "leases", now)


def granted_branch(repo: Repo, session: str, now: float) -> str | None:
    branch = _live(state.read(_path(repo)), "grants", now).get(session, {}).get("branch")
    return branch if isinstance(branch, str) else None


def is_granted(repo: Repo, key: str, holder: str, now: float) -> bool:
    """Whether the user's own command stands behind this holder's lease."""
    grants = _live(state.read(_path(repo)), "grants", now).values()
    return any(g.get("key") == key and g.get("holder") == holder for g in grants)


def grant(repo: Repo, session: str, wanted: str, now: float) -> None:
    """The user asked for a pull request: `wanted` is its key, `#number`, or `@branch`.

    Only GitHub knows its branch, so the grant opens when the lease is taken.
    """
    with state.Update(_path(repo)) as values:
        values["grants"] = grants = _live(values, "grants", now)
        if not _names(wanted, grants.get(session, {}).get("key"), None):
            grants[session] = {"wanted": wanted, "until": now + _UNUSED_GRANT_SECONDS}


def revoke(repo: Repo, session: str) -> None:
    with state.Update(_path(repo)) as values:
        if isinstance(grants := values.get("grants"), dict):
            grants.pop(session, None)


def _names(wanted: object, key: object, branch: str | None) -> bool:
    if not isinstance(key, str):
        return False
    return wanted in (key, "#" + key.rpartition("#")[2], branch and "@" + branch) and bool(wanted)


def hold(
    repo: Repo, key: str, branch: str, holder: str, agent: str | None, seconds: float, now: float
) -> None:
    """Note a lease that was taken or renewed. `agent` is the client's session, where it tells."""
    with state.Update(_path(repo)) as values:
        values["leases"] = held = _live(values, "leases", now)
        held[key] = {"session": holder, "branch": branch, "until": now + seconds}
        values["grants"] = grants = _live(values, "grants", now)
        for session, entry in grants.items():
            if agent in (None, session) and _names(entry.get("wanted"), key, branch):
                entry.update(wanted=key, key=key, branch=branch, holder=holder)
                entry["until"] = now + _GRANT_SECONDS


def let_go(repo: Repo, key: str | None, holder: str, now: float, *, terminal: bool) -> None:
    """Forget a holder's lease and its grant; without a key, all that it has."""
    try:
        _let_go(repo, key, holder, now, terminal)
    except OSError as error:
        # A sandbox with no network may have a read-only git directory too. The result counts.
        journal.append(repo, journal.ERRORS, f"babysitting: {journal.summarise(error)}")


def _let_go(repo: Repo, key: str | None, holder: str, now: float, terminal: bool) -> None:
    def is_over(entry_key: object, session: object) -> bool:
        return session == holder and key in (None, entry_key)

    with state.Update(_path(repo)) as values:
        values["leases"] = {
            name: entry
            for name, entry in _live(values, "leases", now).items()
            if not is_over(name, entry.get("session"))
        }
        values["grants"] = {
            name: entry
            for name, entry in _live(values, "grants", now).items()
            if not is_over(entry.get("key"), entry.get("holder"))
            and not (terminal and name == holder and "key" not in entry)
        }
        if terminal:
            values["ended"] = {"last": {"until": now + QUIET_SECONDS}}


def wind_down(repo: Repo, seconds: float, now: float) -> None:
    """Let the quiet after a terminal result last at most `seconds` more."""
    if not _live(state.read(_path(repo)), "ended", now):
        return
    with state.Update(_path(repo)) as values:
        for entry in _live(values, "ended", now).values():
            entry["until"] = min(entry["until"], now + seconds)
