"""The whole hook before a shell call, beside cc-safety-net; and how the guard's time grows."""

import json
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import BARE_START, Figure, command, medians
from ritualkit import vendors
from ritualkit.guard.judge import MAX_LENGTH, judge
from ritualkit.hooks.guard import facts_for
from tests.guard import hostile
from tests.support.paths import DEV_CACHE, TOOLS
from tests.support.sandbox import Sandbox
from tests.vendors.installed import reader

PEER = DEV_CACHE / "peers/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"
GROWTH = 8


def measure(scratch: Path) -> Iterator[Figure]:
    sandbox = Sandbox.create(scratch / "project")
    sandbox.commit("Start", {"README.md": "# Shop\n"})
    sandbox.enable("--vendors", "claude")
    root = str(sandbox.root)
    # As the client starts each of them: through a shell.
    ours = ["sh", "-c", vendors.get("claude").installed_command("PreToolUse", reader(sandbox))]
    peer = ["sh", "-c", f"{TOOLS / 'bin/node'} {PEER} hook --claude-code"]
    for argv in (ours, peer):
        if '"deny"' not in sandbox.run(*argv, stdin=_payload(root, "git reset --hard")).stdout:
            raise RuntimeError(f"{argv} blocks nothing, so its speed would prove nothing")
    lines = ("git status", "git branch -a | grep -v main && git log --oneline -5", "npm test")
    timers = [command(ours, root, _payload(root, line).encode()) for line in lines]
    theirs = command(peer, root, _payload(root, lines[0]).encode())
    status, pipeline, other, peer_status, bare = medians(*timers, theirs, command(BARE_START))
    yield Figure("hook, git status", status / bare, 3.5, "starts")
    yield Figure("hook, a pipeline of read-only git", pipeline / bare, 3.5, "starts")
    yield Figure("hook, a command without git", other / bare, 3.5, "starts")
    yield Figure(
        "hook, git status, against cc-safety-net", status / peer_status, 0.5, "of its time"
    )
    yield from _growth(root)


def _payload(root: str, line: str) -> str:
    facts = {"session_id": "s", "cwd": root, "hook_event_name": "PreToolUse", "tool_name": "Bash"}
    return json.dumps({**facts, "tool_input": {"command": line}})


def _growth(root: str) -> Iterator[Figure]:
    size = MAX_LENGTH - 200
    times = {
        f"{name} in {shell}": [
            _seconds(hostile.text(name, n), shell, root) for n in (size // GROWTH, size)
        ]
        for name in hostile.SHAPES
        for shell in ("bash", "powershell")
    }
    # Below a few milliseconds the ratio is noise.
    growth = {name: large / max(small, 0.005) / GROWTH for name, (small, large) in times.items()}
    steepest, slowest = max(growth, key=growth.get), max(times, key=lambda name: times[name][1])
    yield Figure(
        f"time per byte at {GROWTH}x the length ({steepest})", growth[steepest], 2, "times"
    )
    yield Figure(f"slowest text at the size limit ({slowest})", times[slowest][1], 5, "seconds")


def _seconds(text: str, shell: str, root: str) -> float:
    start = time.process_time()
    judge(text, shell, "safe", facts_for(text, root))
    return time.process_time() - start
