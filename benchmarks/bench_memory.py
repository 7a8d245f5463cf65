"""`brief` and `recall` as an agent runs them, each time after a new log has been written."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Figure, command, in_bare_starts
from ritualkit.core.kit import COMMAND
from ritualkit.memory import stems
from tests.support.generated_memory import generate
from tests.support.sandbox import Sandbox

# Every generated log holds these words, which is the most work that ranking can have.
COMMANDS = (("brief", [], 10), ("recall", ["queue", "timeout"], 25))


def measure(scratch: Path) -> Iterator[Figure]:
    for logs in (1_000, 10_000):
        yield from _figures(Sandbox.create(scratch / str(logs)), logs)


def _figures(project: Sandbox, logs: int) -> Iterator[Figure]:
    generate(project.root, sessions=logs, facts=logs // 5)
    project.ritual("init", check=True)
    seconds = itertools.count(1_780_400_000)

    def add_log() -> None:
        project.write(stems.path(stems.at(next(seconds))), "**Agent:** Codex\n\nTuned the queue.\n")

    for name, words, target in COMMANDS:
        timer = command([COMMAND, name, *words], str(project.root), before=add_log)
        yield Figure(f"{name}, {logs:,} logs", in_bare_starts(timer, 15), target, "bare starts")
