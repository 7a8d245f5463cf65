"""A small clean memory, and running the real `ritual lint` on it."""

import json

from tests.lint.texts import fact, log, stem

CONTINUITY = "memory/continuity.md"
HEAD = "# Continuity — shop\n\n## Project State\n\n- **project:** shop\n\n## Key Decisions\n\n"
POLICY = "memory/decay-policy.md"


def log_path(number):
    return f"memory/sessions/{stem(number)}.md"


def clean():
    """One fact, referenced by the one log, with no review ever due."""
    return {
        CONTINUITY: HEAD + fact("a-b", tier="working"),
        POLICY: "- review_every: 99\n",
        log_path(0): log("a-b"),
    }


def idle_logs(number):
    return {log_path(1 + index): log() for index in range(number)}


def write(project, files):
    for path, content in files.items():
        project.write(path, content)


def report(project, *args, **options):
    done = project.ritual("lint", "--format", "json", *args, **options)
    assert done.returncode in (0, 1), done.stderr
    found = json.loads(done.stdout)
    return found | {"exit": done.returncode, "codes": [f["code"] for f in found["findings"]]}
