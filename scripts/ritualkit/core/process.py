"""Run a program and collect its output."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Result(NamedTuple):
    code: int
    stdout: bytes
    stderr: bytes

    @property
    def text(self) -> str:
        """Standard output without its last newline. File names in it survive a round trip."""
        return self.stdout.decode("utf-8", "surrogateescape").removesuffix("\n")

    @property
    def message(self) -> str:
        return self.stderr.decode("utf-8", "replace").strip()


def run(
    argv: Sequence[str],
    *,
    cwd: str | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes | None = None,
    timeout: float | None = None,
) -> Result:
    """Raises `OSError` if the program cannot start, and `TimeoutError` once it is killed."""
    import subprocess  # Most hook calls start no program, and this import takes 10 ms.

    try:
        done = subprocess.run(
            argv, cwd=cwd, env=env, input=stdin or b"", timeout=timeout, capture_output=True
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"{argv[0]} did not finish within {timeout} seconds") from None
    return Result(done.returncode, done.stdout, done.stderr)
