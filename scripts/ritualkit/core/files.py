"""Reading, atomic writing and locking."""

import os
import stat
import sys
import time

from ritualkit.core.errors import RitualError

TEMPORARY_SUFFIX = ".ritual-tmp"
_BINARY = getattr(os, "O_BINARY", 0)


def read(path: str, limit: int = sys.maxsize) -> bytes | None:
    """At most `limit` bytes of a file, or None if it is missing. A pipe or device is an error."""
    try:
        fd = os.open(path, os.O_RDONLY | _BINARY | getattr(os, "O_NONBLOCK", 0))
    except (FileNotFoundError, NotADirectoryError):
        return None
    status = os.fstat(fd)
    if not stat.S_ISREG(status.st_mode):
        os.close(fd)
        raise OSError(22, "not a regular file", path)
    with open(fd, "rb") as file:
        return file.read(min(limit, status.st_size))


def write(path: str, data: bytes, mode: int | None = None, *, durable: bool = True) -> None:
    """Replace a file in one step. A symlink is written through, and an existing mode stays.

    `durable=False` skips the wait for the disk, for files that can be made again.
    """
    target = os.path.realpath(path)
    if mode is None and os.path.exists(target):
        mode = stat.S_IMODE(os.stat(target).st_mode)
    _publish(target, data, mode, durable, replace=True)


def create(path: str, data: bytes) -> bool:
    """Write a whole new file in one step. False if the name is taken."""
    try:
        _publish(path, data, None, durable=True, replace=False)
    except FileExistsError:
        if not os.path.lexists(path):
            raise
        return False
    return True


def _publish(target: str, data: bytes, mode: int | None, durable: bool, replace: bool) -> None:
    folder = os.path.dirname(os.path.abspath(target))
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        (_replace if replace else _link)(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, target) from None
    finally:
        remove(temporary)


def _replace(source: str, target: str) -> None:
    """Windows refuses while another process, such as a parallel hook, has the target open."""
    for pause in (0.01, 0.03, 0.1, 0.3, 1):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(source, target)


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        # Either the name is taken, or this file system has no hard links.
        os.close(os.open(target, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666))
        os.replace(source, target)


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def listing(folder: str) -> list[str]:
    """The names in a folder, in no order; none if it is missing."""
    try:
        return os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []


def sweep(folder: str) -> None:
    """Remove what a killed writer left in a folder. The caller holds that folder's lock."""
    for name in listing(folder):
        if name.endswith(TEMPORARY_SUFFIX):
            remove(os.path.join(folder, name))


def is_inside(root: str, path: str) -> bool:
    """Whether `path`, with every symlink followed, is `root` or lies below it."""
    base = os.path.join(os.path.realpath(root), "")
    return os.path.join(os.path.realpath(path), "").startswith(base)


def confine(root: str, relative: str) -> str:
    """The real path of a work-tree file that is about to be written.

    A committed symlink must not steer a write out of the repository, or into `.git`.
    """
    real = os.path.realpath(os.path.join(root, relative))
    parts = os.path.relpath(real, os.path.realpath(root)).lower().split(os.sep)
    if not is_inside(root, real) or ".git" in parts:
        raise RitualError(
            f"{relative} leads to {real}, outside the work tree, where Ritual does not write. "
            "Replace the symlink with a real file or folder."
        )
    return real


class Lock:
    """Excludes other processes that lock the same folder, and ends with the process.

    The folder itself is locked, so no lock file is left, and it may be read-only.
    """

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __enter__(self) -> None:
        os.makedirs(self._folder, exist_ok=True)
        if sys.platform == "win32":
            import msvcrt

            # Windows cannot lock a folder. This file goes when its last handle closes.
            name = os.path.join(self._folder, ".ritual-lock")
            self._fd = os.open(name, os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
            msvcrt.locking(self._fd, msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            self._fd = os.open(self._folder, os.O_RDONLY)
            fcntl.flock(self._fd, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        os.close(self._fd)
