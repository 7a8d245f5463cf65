"""How much each fact is used, derived from the logs. A stub is not a session."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

from ritualkit.core.text import UnreadableError
from ritualkit.memory import stems
from ritualkit.memory.reading.logs import Log


class Usage:
    """Built from logs in their order, as in `Usage(logs.each(root))`. It keeps none of their text.

    `sessions` and `stubs` hold stems. What an `unreadable` log references is not known, so
    nothing should be archived while there is one.
    """

    def __init__(self, logs: Iterable[Log] = ()) -> None:
        self.sessions: list[str] = []
        self.stubs: list[str] = []
        self.unreadable: dict[str, UnreadableError] = {}
        self._uses: dict[str, int] = {}
        self._last: dict[str, int] = {}
        for log in logs:
            self.add(log)

    def add(self, log: Log) -> None:
        if log.is_stub:
            self.stubs.append(log.stem)
            return
        if log.problem:
            self.unreadable[log.path] = log.problem
        for name in log.references:
            self._uses[name] = self._uses.get(name, 0) + 1
            self._last[name] = len(self.sessions)
        self.sessions.append(log.stem)

    def uses(self, fact_id: str) -> int:
        return self._uses.get(fact_id, 0)

    def last_session(self, fact_id: str) -> str | None:
        """The stem of the last log that references it."""
        return self.sessions[self._last[fact_id]] if fact_id in self._last else None

    def idle(self, fact_id: str) -> int | None:
        """How many sessions came after its last use; None if it has had none."""
        return len(self.sessions) - 1 - self._last[fact_id] if fact_id in self._last else None

    def age(self, date: str) -> int:
        """How many sessions have a later date; none if `date` is no date."""
        if not stems.is_dated(date):
            return 0
        return len(self.sessions) - bisect_right(self.sessions, date[:10], key=lambda s: s[:10])
