"""Runs every `bench_*` module, or those named, and prints each figure beside its target."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import timing
from tests.support.paths import DEV_CACHE


def main(names: list[str]) -> int:
    known = sorted(path.stem[len("bench_") :] for path in Path(__file__).parent.glob("bench_*.py"))
    if unknown := [name for name in names if name not in known]:
        print(f"No benchmark {unknown[0]}. Choose from: {', '.join(known)}.", file=sys.stderr)
        return 2
    missed = False
    [start] = timing.medians(timing.command(timing.BARE_START))
    print(f"A bare start takes {start * 1000:.1f} ms.")
    for name in names or known:
        with tempfile.TemporaryDirectory(prefix="ritual-bench-") as scratch:
            _isolate(Path(scratch))
            for figure in importlib.import_module(f"benchmarks.bench_{name}").measure(
                Path(scratch)
            ):
                missed |= not figure.met
                bound = f"{'at least' if figure.at_least else 'at most'} {figure.target:g}"
                verdict = "" if figure.met else "  MISSED"
                print(f"{figure.name:<62}{figure.value:7.2f} {figure.unit} ({bound}){verdict}")
    return int(missed)


def _isolate(scratch: Path) -> None:
    (scratch / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
    os.environ.update(
        HOME=str(scratch), GIT_CONFIG_NOSYSTEM="1", XDG_CACHE_HOME=str(DEV_CACHE / "user-cache")
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
