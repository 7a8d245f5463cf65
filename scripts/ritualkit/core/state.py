"""Small JSON files under the git directory. Losing one loses nothing of the user's."""

from __future__ import annotations

import os

from ritualkit.core import files, quickjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read(path: str) -> dict[str, Any]:
    """A missing or corrupt file reads as empty. Callers still check the types of its values."""
    try:
        value = quickjson.loads(files.read(path) or b"{}")
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


class Update:
    """`with Update(path) as values:` changes a state file, and no parallel update is lost.

    The lock covers the file's folder, so updates in one folder must not nest.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = files.Lock(os.path.dirname(path))

    def __enter__(self) -> dict[str, Any]:
        self._lock.__enter__()
        self._values = read(self._path)
        self._before = quickjson.dumps(self._values)
        return self._values

    def __exit__(self, error: object, *_: object) -> None:
        try:
            if error is None and (after := quickjson.dumps(self._values)) != self._before:
                files.write(self._path, after.encode(), durable=False)
        finally:
            self._lock.__exit__()


def file_name(key: str) -> str:
    """A safe file name for a key from outside, such as a session id."""
    if key.isascii() and key.replace("-", "").replace("_", "").isalnum() and len(key) <= 80:
        return key
    import hashlib

    return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:32]


def user_cache() -> str:
    """The kit's folder in the user's cache."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.cache"), "ritual")
