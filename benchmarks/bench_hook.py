"""The whole generated hook command, as a client's shell runs it, for events that need no action."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path

from benchmarks import timing
from benchmarks.timing import Figure
from ritualkit import vendors
from tests.support.sandbox import Sandbox

COMMANDS = {
    "a plain shell command": "npm run test",
    "a quoted shell command": "grep -rn 'def main' src | head -20",
    "a read-only git command": "git status --short",
}


def measure(scratch: Path) -> Iterable[Figure]:
    repo = Sandbox.create(Path(scratch, "project"))
    repo.commit("Start", {"README.md": "# Shop\n", "src/app.py": "print('hi')\n"})
    timing.settle(repo.enable().root)
    claude = vendors.get("claude")
    _, probe = claude.probe_payload(str(repo.root))

    def starts(hook: str, **fields: object) -> float:
        argv = ["sh", "-c", claude.installed_command(hook, repo.read)]
        stdin = json.dumps(probe | fields).encode()
        done = subprocess.run(argv, cwd=repo.root, input=stdin, capture_output=True)
        assert not done.stdout + done.stderr, f"{hook} did act: {done}"
        return timing.in_bare_starts(timing.command(argv, str(repo.root), stdin))

    for name, command in COMMANDS.items():
        value = starts("PreToolUse", tool_input={"command": command})
        yield Figure(f"before {name}", value, 3, "bare starts")
    yield Figure("a prompt", starts("UserPromptSubmit", prompt="Hello"), 3, "bare starts")
    after = starts("PostToolUse", tool_input={"command": "ls"})
    yield Figure("after a tool call", after, 3, "bare starts")
    yield Figure("a stop with nothing to log", starts("Stop"), 3, "bare starts")
