"""Shared by the tests of the commit hooks."""

import re
import time

from ritualkit.memory import stems, stubs
from tests.support.paths import LAUNCHER

REAL_LOG = "# Session\n\n**Agent:** Codex\n**Lightweight:** x\n\n## Memory References\n(none)\n"


def hook_up(project):
    files = {
        ".ritual/manifest.json": '{"files": {".claude/skills/a/SKILL.md": "", "AGENTS.md": ""}}'
    }
    project.commit("Enable", {**files, "memory/continuity.md": "## Project State\n"})
    for event in ("pre-commit", "post-commit", "post-rewrite"):
        script = f'#!/bin/sh\nexec "{LAUNCHER}" hook git {event} "$@"\n'
        project.write(f".git/hooks/{event}", script, 0o755)
    return project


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
