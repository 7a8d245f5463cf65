"""A lint of a large memory, against the time that plain Python takes to read its files."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Figure, command, medians, peak_megabytes
from tests.support.generated_memory import generate
from tests.support.paths import LAUNCHER

READ_EVERY_FILE = """
import os
for folder, _, names in os.walk("memory"):
    for name in names:
        with open(os.path.join(folder, name), encoding="utf-8") as file:
            file.read()
"""
LINT = [str(LAUNCHER), "lint"]


def measure(scratch: Path) -> Iterator[Figure]:
    """Lint keeps no cache, so every run is a cold one."""
    seconds = {}
    for logs in (1_000, 10_000):
        root = str(scratch / str(logs))
        generate(root, sessions=logs, facts=logs // 5)
        read = command([sys.executable, "-I", "-S", "-c", READ_EVERY_FILE], root)
        seconds[logs], reading = medians(command(LINT, root), read, rounds=5)
        yield Figure(f"lint of {logs:,} logs", seconds[logs] / reading, 10, "times reading them")
    yield Figure("lint of 10,000 logs against 1,000", seconds[10_000] / seconds[1_000], 10, "times")
    yield Figure("lint of 10,000 logs, peak memory", peak_megabytes(LINT, root), 150, "MB")
