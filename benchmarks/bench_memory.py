"""The memory's commands as an agent runs them, each time after a new log has been written."""

import itertools
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.timing import Figure, command, in_bare_starts, peak_megabytes, settle
from ritualkit.core.kit import COMMAND
from tests.support.generated_memory import generate
from tests.support.sandbox import Sandbox

LOGS, FACTS = 10_000, 5_000
TARGET = 25
# Every generated log holds these words, which is the most work that ranking can have.
RECALL = [COMMAND, "recall", "queue", "timeout"]
BRIEF = [COMMAND, "brief"]


def measure(scratch: Path) -> Iterator[Figure]:
    small, project = (_project(scratch / str(share), share) for share in (10, 1))
    yield from _cold(small, project)
    yield from _warm(project)


def _project(folder: Path, share: int) -> Sandbox:
    project = Sandbox.create(folder)
    project.ritual("init", check=True)
    project.git("add", "-A")
    project.git("commit", "-q", "-m", "Enable")
    project.git("branch", "empty")
    generate(project.root, sessions=LOGS // share, facts=FACTS // share)
    project.vendored("migrate", check=True)
    project.git("add", "-A")
    project.git("commit", "-q", "--no-verify", "-m", "Remember")
    settle(project.root)
    return project


def _cold(small: Sandbox, project: Sandbox) -> Iterator[Figure]:
    for argv in (BRIEF, RECALL):
        seconds = [
            command(argv, str(one.root), before=_forgetting(one))() for one in (small, project)
        ]
        yield Figure(f"{argv[1]}, cold, {LOGS:,} logs", seconds[1], 10, "seconds")
        yield Figure(f"{argv[1]}, cold, against a tenth", seconds[1] / seconds[0], 10, "times")
        _forgetting(project)()
        yield Figure(f"{argv[1]}, cold, peak memory", peak_megabytes(argv, project.root), 150, "MB")

    def switch_and_back() -> None:
        project.git("switch", "-q", "empty")
        project.vendored(*RECALL[1:], check=True)
        project.git("switch", "-q", "main")

    again = command(RECALL, str(project.root), before=switch_and_back)()
    yield Figure(
        "recall after a branch with no logs, against cold", again / seconds[1], 0.5, "times"
    )


def _warm(project: Sandbox) -> Iterator[Figure]:
    root, numbers = str(project.root), itertools.count()
    time.sleep(2)  # Until then, the cache does not trust a file's status.
    settle(root)

    def add_log() -> None:
        name = f"memory/sessions/2026-06-02-120000-{next(numbers):06}.md"
        project.write(name, "**Agent:** Codex\n\nTuned the queue.\n")

    def add_fact() -> float:
        return command([COMMAND, "fact", "add", f"The queue waits {next(numbers)} s."], root)()

    for name, timer in (
        ("brief", command(BRIEF, root, before=add_log)),
        ("recall", command(RECALL, root, before=add_log)),
        ("log", command([COMMAND, "log", "Tuned the queue.", "--new"], root)),
        ("fact add", add_fact),
    ):
        title = f"{name}, {LOGS:,} logs and {FACTS:,} facts"
        yield Figure(title, in_bare_starts(timer, 15), TARGET, "bare starts")


def _forgetting(project: Sandbox) -> Callable[[], None]:
    def forget() -> None:
        shutil.rmtree(project / ".git/ritual/recall", ignore_errors=True)
        for cache in (project / ".git/ritual").glob("*.cache"):
            cache.unlink()

    return forget
