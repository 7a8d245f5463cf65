"""The post-commit hook as git starts it, when it has the most to do: writing a stub."""

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.timing import BARE_START, Figure, command, medians
from ritualkit.memory import stems
from tests.support.generated_memory import generate
from tests.support.sandbox import Sandbox


def measure(scratch: Path) -> Iterator[Figure]:
    small, large, bare = medians(_hook(scratch, 100), _hook(scratch, 10_000), command(BARE_START))
    yield Figure("post-commit hook, 100 logs", small / bare, 6, "bare starts")
    yield Figure("post-commit hook, 10,000 logs", large / bare, 6, "bare starts")
    yield Figure("post-commit hook, 10,000 logs against 100", large / small, 1.5, "times")


def _hook(scratch: Path, logs: int) -> Callable[[], float]:
    project = Sandbox.create(scratch / str(logs))
    project.git("config", "gc.auto", "0")
    generate(project.root, sessions=logs, facts=logs // 5)
    project.enable()
    before = set(stems.listed(str(project.root)))
    project.commit("Add the importer", {"src/importer.py": "rows = []\n"})

    def remove_stub() -> None:
        [stub] = set(stems.listed(str(project.root))) - before
        (project / stems.path(stub)).unlink()
        (project / ".git/ritual/last-log.json").unlink()

    return command([".git/hooks/post-commit"], str(project.root), before=remove_stub)
