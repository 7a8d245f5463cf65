"""Keeps the last commit of a branch that is about to be deleted, under a ref of its own."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from ritualkit.core.git import Repo

PREFIX = "refs/ritual/deleted/"
_DAY = 86_400


def record(repo: Repo, branches: Collection[str], now: float, keep_days: int) -> None:
    """As `refs/ritual/deleted/TIME/BRANCH`. Records older than `keep_days` go."""
    listing = repo.git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads/", PREFIX)
    refs = dict(line.split(" ") for line in listing.splitlines())
    oldest = PREFIX + _stamp(now - keep_days * _DAY)
    orders = [f"delete {ref}\n" for ref in refs if ref.startswith(PREFIX) and ref < oldest]
    for branch in set(branches):
        if tip := refs.get(f"refs/heads/{branch}"):
            orders.append(f"update {PREFIX}{_stamp(now)}/{branch} {tip}\n")
    if orders:
        repo.git("update-ref", "--stdin", stdin="".join(orders).encode("utf-8", "surrogateescape"))


def _stamp(moment: float) -> str:
    return time.strftime("%Y-%m-%d-%H%M%S", time.gmtime(max(moment, 0)))
