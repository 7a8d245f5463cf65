"""Small JSON files under the git directory. Losing one loses nothing of the user's.

A file holds one record: a `NamedTuple` whose every field has a default of the field's own type.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from ritualkit.core import files

Record = TypeVar("Record", bound=NamedTuple)


def load(path: str, kind: type[Record]) -> Record:
    """A field that is missing or of another type, as another version may leave it, is reset."""
    return from_json(read(path), kind)


def from_json(stored: object, kind: type[Record]) -> Record:
    """Lists come back as tuples, where the field's default is one. Their items are not checked."""
    given = stored if isinstance(stored, dict) else {}
    values = []
    for name, default in kind._field_defaults.items():
        value = given.get(name)
        if (type(value), type(default)) in ((list, tuple), (int, float)):
            value = type(default)(value)
        values.append(value if type(value) is type(default) else default)
    return kind._make(values)


def save(path: str, record: NamedTuple) -> None:
    files.write(path, json.dumps(record._asdict()).encode(), durable=False)


class Edit(Generic[Record]):
    """A record that is being changed: assign `edit.value = edit.value._replace(...)`."""

    def __init__(self, value: Record) -> None:
        self.value = value


@contextmanager
def editing(path: str, kind: type[Record]) -> Iterator[Edit[Record]]:
    """Change a record so that no parallel change is lost.

    The lock covers the file's folder, so edits in one folder must not nest.
    """
    with files.Lock(os.path.dirname(path)):
        before = load(path, kind)
        edit = Edit(before)
        yield edit
        if edit.value != before:
            save(path, edit.value)


def read(path: str) -> dict[str, Any]:
    """A JSON object. A missing or corrupt file reads as empty."""
    try:
        value = json.loads(files.read(path) or b"{}")
    except (OSError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def forget_old(folder: str, now: float) -> None:
    """Remove the files of a folder that nothing has written for a month."""
    with files.Lock(folder):
        for name in files.listing(folder):
            path = os.path.join(folder, name)
            if os.lstat(path).st_mtime < now - 30 * 86_400:
                files.remove(path)


def file_name(key: str) -> str:
    """A safe file name for a key from outside, such as a session id."""
    if key.isascii() and key.replace("-", "").replace("_", "").isalnum() and len(key) <= 80:
        return key
    import hashlib  # Rarely needed, and slow to import for a hook.

    return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:32]


def user_cache() -> str:
    """The kit's folder in the user's cache."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.cache"), "ritual")
