"""Which log belongs to the session under way, and the naming of a new one."""

import contextlib
import os
from collections.abc import Callable, Iterable

from ritualkit.core import clock, files, state
from ritualkit.core.git import Repo
from ritualkit.memory import stems

# A name that is taken moves on by a second, so a log may be slightly ahead of the clock.
AHEAD_SECONDS = 60


def lock(root: str) -> files.Lock:
    """Held by whatever writes below `memory/`."""
    return files.Lock(files.confine(root, "memory"))


def sweep(root: str) -> None:
    """Remove what a killed writer left, before someone commits it. The caller holds the lock."""
    for name in ("", "sessions", "archive", "open-threads"):
        if files.is_inside(root, folder := os.path.join(root, "memory", name)):
            files.sweep(folder)


def current(names: Iterable[str], now: float, window_minutes: int) -> str | None:
    """The stem of the newest log within the window, judged by its name."""
    if window_minutes == 0:
        return None
    start, end = stems.at(max(0, now - window_minutes * 60)), stems.at(now + AHEAD_SECONDS)
    recent = [name[:-3] for name in names if start <= name < end and stems.is_log_name(name)]
    return max(filter(stems.is_timed, recent), default=None)


def create(root: str, repo: Repo | None, now: float, render: Callable[[float], str]) -> str:
    """Write a new log, under a name that no work tree of this repository has. Gives its stem."""
    if repo is None:
        return stems.at(_create(root, [], int(now), render))
    issued = os.path.join(repo.shared_dir, "last-log.json")
    with files.Lock(repo.common_dir):
        # The last name given may since have left the work tree with its branch.
        last = state.read(issued).get("second")
        recent = isinstance(last, int) and int(now) <= last < now + AHEAD_SECONDS / 2
        first = last + 1 if recent and last else int(now)
        second = _create(root, repo.worktrees(), first, render)
        # A sandbox keeps the git directory read-only.
        with contextlib.suppress(OSError):
            files.write(issued, b'{"second": %d}' % second, durable=False)
    return stems.at(second)


def title(moment: float) -> str:
    return f"# Session ({clock.timestamp(moment).removesuffix('Z')}.000Z)"


def _create(root: str, others: list[str], second: int, render: Callable[[float], str]) -> int:
    folder = files.confine(root, stems.FOLDER)
    while True:
        stem = stems.at(second)
        taken = any(os.path.lexists(os.path.join(tree, stems.path(stem))) for tree in others)
        data = render(second).encode("utf-8", "replace")
        if not taken and files.create(os.path.join(folder, f"{stem}.md"), data):
            return second
        second += 1
