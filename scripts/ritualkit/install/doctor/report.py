"""What doctor reports."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ritualkit.core.errors import RitualError, describe

Status = Literal["ok", "note", "unchecked", "problem"]
# What each of the checks yields. A problem's message ends with the remedy.
Results = Iterator[tuple[Status, str]]


class Check(NamedTuple):
    name: str
    status: Status
    message: str


def collect(name: str, results: Results) -> list[Check]:
    """A check that breaks off keeps what it found, and says that it did not finish."""
    found = []
    try:
        for status, message in results:
            found.append(Check(name, status, message))
    except RitualError as error:
        found.append(Check(name, "unchecked", str(error)))
    except OSError as error:
        found.append(Check(name, "unchecked", describe(error)))
    return found


def has_problem(checks: Iterable[Check]) -> bool:
    return any(check.status == "problem" for check in checks)
