"""The whole generated hook command, as a client's shell runs it, for events that need no action."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path

from benchmarks import timing
from benchmarks.timing import Figure
from ritualkit import vendors
from tests.support.sandbox import Sandbox
from tests.vendors.installed import under_way

# Each with the most bare starts that the hook before it should take.
COMMANDS = {
    "a plain shell command": ("npm run test", 5),
    "a quoted shell command": ("grep -rn 'def main' src | head -20", 5),
    "a read-only git command": ("git status --short", 7),
}


def measure(scratch: Path) -> Iterable[Figure]:
    repo = Sandbox.create(Path(scratch, "project"))
    repo.commit("Start", {"README.md": "# Shop\n", "src/app.py": "print('hi')\n"})
    timing.settle(repo.enable().root)
    under_way(repo, "claude", "probe")
    claude = vendors.get("claude")
    _, probe = claude.probe_payload(str(repo.root))

    def starts(hook: str, **fields: object) -> float:
        argv = ["sh", "-c", claude.installed_command(hook, repo.read)]
        stdin = json.dumps(probe | fields).encode()
        done = subprocess.run(argv, cwd=repo.root, input=stdin, capture_output=True)
        assert not done.stdout + done.stderr, f"{hook} did act: {done}"
        return timing.in_bare_starts(timing.command(argv, str(repo.root), stdin))

    for name, (command, target) in COMMANDS.items():
        value = starts("PreToolUse", tool_input={"command": command})
        yield Figure(f"before {name}", value, target, "bare starts")
    yield Figure("a prompt", starts("UserPromptSubmit", prompt="Hello"), 8, "bare starts")
    after = starts("PostToolUse", tool_input={"command": "ls"})
    yield Figure("after a tool call", after, 8, "bare starts")
    yield Figure("a stop with nothing to log", starts("Stop"), 12, "bare starts")
