"""When the reminder fires. One tally a work tree, shared by every client and session in it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ritualkit.core.git import Repo

_YEAR_9999 = 253_370_764_800


def state_path(repo: Repo) -> str:
    # In a folder of its own, since the lock covers the folder and is held during `git status`.
    return os.path.join(repo.state_dir, "reminder", "tally.json")


class Tally:
    """Read from stored values, of which any may be damaged."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        # The count at the last firing, or the lowest since.
        self.mark = _whole(stored.get("mark"))
        # Firings since the last commit, the time of the first, and the session of the last.
        self.unanswered = _whole(stored.get("unanswered"))
        self.since = min(_whole(stored.get("since")), _YEAR_9999)
        self.session = _text(stored.get("session"))
        # The commit that they fired on; empty before the first one.
        self.head = _text(stored.get("head"))
        self.at_risk = stored.get("at_risk") is True

    def follow(self, count: int, threshold: int) -> bool:
        """Moves the mark, and tells whether the count is a new high."""
        is_high = count >= threshold and count > self.mark
        self.mark = count if is_high else min(self.mark, count)
        return is_high

    def is_answered(self, count: int, head: str) -> bool:
        """A count that merely dips is no answer."""
        return count == 0 or head != self.head

    def forgive(self) -> None:
        self.unanswered, self.since, self.session, self.head, self.at_risk = 0, 0, "", "", False

    def fire(self, head: str, session: str, now: float, escalate_after: int) -> None:
        self.since = self.since or int(now)
        self.unanswered += 1
        self.head, self.session = head, session
        self.at_risk = self.unanswered >= escalate_after

    def stored(self) -> dict[str, Any]:
        return dict(vars(self))


def _whole(value: object) -> int:
    return value if type(value) is int and value > 0 else 0


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
