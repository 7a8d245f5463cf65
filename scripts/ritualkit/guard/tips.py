"""Keeps the last commit of a branch that is about to be deleted, in a reflog of its own.

The name is outside `refs/`, so `git log --all` and `git push --mirror` do not see it. `git gc`
keeps the commits in any reflog, and expires the entries in time.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from ritualkit.core.git import Repo

# The prefix makes it one record for all the work trees, which outlasts any that is removed.
RECORD = "main-worktree/RITUAL_DELETED_HEAD"


def record(repo: Repo, branches: Collection[str]) -> None:
    listing = repo.git("for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads/")
    wanted = set(branches)
    by_tip: dict[str, list[str]] = {}
    for name, tip in (line.split(" ") for line in listing.splitlines()):
        if name in wanted:
            by_tip.setdefault(tip, []).append(name)
    latest = repo.ask("rev-parse", "-q", "--verify", RECORD)
    for tip, names in by_tip.items():
        if tip == latest:
            # Git logs only a change. It leaves this step, which is no commit, out of the listing.
            repo.git("update-ref", RECORD, tip + "^{tree}")
        repo.git("update-ref", "--create-reflog", "-m", "tip of " + ", ".join(names), RECORD, tip)
