"""Shared by the tests of the commit hooks."""

import re
import time

from ritualkit.memory import stems, stubs

REAL_LOG = "# Session\n\n**Agent:** Codex\n**Lightweight:** x\n\n## Memory References\n(none)\n"


def log_path(minutes_ago):
    return stems.path(stems.at(time.time() - 60 * minutes_ago))


def waiting(project):
    root = str(project.root)
    return [path for path in map(stems.path, stems.listed(root)) if stubs.is_stub_file(root, path)]


def hashes(project):
    """The commits that the stubs name."""
    content = "".join(project.read(path) for path in waiting(project))
    return re.findall(r"^Commit `(\w+)`", content, re.MULTILINE)


def short(project, revision="HEAD"):
    return project.git("rev-parse", "--short", revision)
