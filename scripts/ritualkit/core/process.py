"""Run a program and collect its output.

Importing `subprocess` costs almost two interpreter starts, so the common case is spawned directly.
"""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

_SIGKILL, _SIGPIPE = 9, 13


class Result:
    def __init__(self, code: int, stdout: bytes, stderr: bytes) -> None:
        self.code = code
        self.stdout = stdout
        self.stderr = stderr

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
    if cwd is None and stdin is None and hasattr(os, "posix_spawnp"):
        return _spawn(argv, os.environ if env is None else env, timeout)
    import subprocess

    try:
        done = subprocess.run(
            argv, cwd=cwd, env=env, input=stdin or b"", timeout=timeout, capture_output=True
        )
    except subprocess.TimeoutExpired:
        raise _too_slow(argv, timeout) from None
    return Result(done.returncode, done.stdout, done.stderr)


def _too_slow(argv: Sequence[str], timeout: float | None) -> TimeoutError:
    return TimeoutError(f"{argv[0]} did not finish within {timeout} seconds")


def _spawn(argv: Sequence[str], env: Mapping[str, str], timeout: float | None) -> Result:
    (out, child_out), (err, child_err) = os.pipe(), os.pipe()
    actions = [
        (os.POSIX_SPAWN_DUP2, child_out, 1),
        (os.POSIX_SPAWN_DUP2, child_err, 2),
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
    ]
    try:
        try:
            pid = os.posix_spawnp(
                argv[0], list(argv), env, file_actions=actions, setsigdef=[_SIGPIPE]
            )
        finally:
            os.close(child_out)
            os.close(child_err)
        output = _drain([out, err], timeout)
    finally:
        os.close(out)
        os.close(err)
    if output is None:
        os.kill(pid, _SIGKILL)
        os.waitpid(pid, 0)
        raise _too_slow(argv, timeout)
    return Result(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), *output)


def _drain(pipes: list[int], timeout: float | None) -> list[bytes] | None:
    """Read every pipe to its end, or give None when the time is up."""
    import select

    chunks: dict[int, list[bytes]] = {pipe: [] for pipe in pipes}
    deadline = None if timeout is None else time.monotonic() + timeout
    waiting = list(pipes)
    while waiting:
        left = None if deadline is None else deadline - time.monotonic()
        if left is not None and left <= 0:
            return None
        for pipe in select.select(waiting, [], [], left)[0]:
            if data := os.read(pipe, 1 << 16):
                chunks[pipe].append(data)
            else:
                waiting.remove(pipe)
    return [b"".join(chunks[pipe]) for pipe in pipes]
