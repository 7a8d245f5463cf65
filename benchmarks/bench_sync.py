"""`ritual sync` beside `ruler apply`, on 30 skills of 15 files and 350 KB each."""

import random
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import timing
from tests.support.paths import DEV_CACHE
from tests.support.sandbox import Sandbox

VENDORS = "claude,codex,copilot"
WORDS = ["queue", "cache", "parser", "retry", "index", "schema", "worker", "socket", "the", "now"]


def measure(scratch: Path) -> Iterator[timing.Figure]:
    ours, theirs = Sandbox.create(scratch / "ours"), Sandbox.create(scratch / "theirs")
    ours.enable("--vendors", VENDORS)
    theirs.write(".ruler/AGENTS.md", "# Rules\n")
    _write_skills(ours, "skills")
    _write_skills(theirs, ".ruler/skills")
    ours.vendored("sync", check=True)
    ours.commit()
    timing.settle(ours.root)
    sync = [str(ours / ".ritual/scripts/ritual"), "sync"]
    apply = [str(DEV_CACHE / "peers/node_modules/.bin/ruler"), "apply", "--agents", VENDORS]

    def clear(sandbox: Sandbox) -> None:
        for folder in (".claude", ".codex", ".agents"):
            shutil.rmtree(sandbox / folder / "skills", ignore_errors=True)

    def forget(sandbox: Sandbox) -> None:
        clear(sandbox)
        shutil.rmtree(sandbox / ".git/ritual/unpacked", ignore_errors=True)

    cases = {"nothing changed": None, "every adapter missing": clear, "kit not unpacked": forget}
    for name, reset in cases.items():
        our_time, their_time = timing.medians(
            timing.command(sync, str(ours.root), before=reset and partial(reset, ours)),
            timing.command(apply, str(theirs.root), before=reset and partial(reset, theirs)),
            rounds=9,
        )
        ratio = their_time / our_time
        yield timing.Figure(f"sync of 30 skills, {name}", ratio, 2, "x as fast as ruler", True)


def _write_skills(sandbox: Sandbox, folder: str) -> None:
    rng = random.Random(1)
    page = "\n".join(" ".join(rng.choices(WORDS, k=12)) for _ in range(340))[: 350_000 // 15]
    for number in range(30):
        head = (
            f"---\nname: skill-{number}\ndescription: {page[:60].strip()}. Use when asked.\n---\n"
        )
        sandbox.write(f"{folder}/skill-{number}/SKILL.md", head + page)
        for part in range(14):
            sandbox.write(f"{folder}/skill-{number}/references/part-{part}.md", page)
