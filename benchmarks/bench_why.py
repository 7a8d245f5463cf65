"""How much longer `why` takes than `git blame`, with 10,000 logs and no log tied to the file."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Figure, command, medians
from ritualkit.core.kit import COMMAND
from tests.support.generated_memory import generate
from tests.support.sandbox import Sandbox


def measure(scratch: Path) -> Iterator[Figure]:
    project = Sandbox.create(scratch / "project")
    generate(project.root, sessions=10_000, facts=2_000)
    project.commit("Memory")
    # Each way of tying a commit is tried in vain, which is the most work that `why` can have.
    for number in range(1, 21):
        lines = "".join(f"line {line}\n" for line in range(number))
        project.commit(f"Add a line (#{number})", {"app.py": lines})
    project.ritual("init", check=True)
    root = str(project.root)
    for target, options in (("app.py:7", ["-L7,7"]), ("app.py", [])):
        blame = command(["git", "blame", *options, "app.py"], root)
        ours, git = medians(command([COMMAND, "why", target], root), blame, rounds=5)
        yield Figure(f"why {target}, 10,000 logs, beyond git blame", ours - git, 1, "seconds")
