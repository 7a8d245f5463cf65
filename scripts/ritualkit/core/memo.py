"""Keeps what the libraries worked out, so that a run with nothing new need not import them.

Loading jinja2 and YAML, and compiling the templates, is half the time of a sync.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from ritualkit.core import files, kit, state

Result = TypeVar("Result")

# The results of the last run and of this one, while `kept_in` is in force.
_open: list[tuple[dict[str, Any], dict[str, Any]]] = []


@contextlib.contextmanager
def kept_in(folder: str) -> Iterator[None]:
    """Only what this run used is kept, and only for this copy of the kit as it is now."""
    path = os.path.join(folder, f"memo-{_digest(kit.ROOT)}.json")
    stored, stamp = state.read(path), _kit_stamp()
    results = stored.get("results") if stored.get("kit") == stamp else None
    known: dict[str, Any] = results if isinstance(results, dict) else {}
    used: dict[str, Any] = {}
    _open.append((known, used))
    try:
        yield
    finally:
        _open.pop()
    if used != known:
        with contextlib.suppress(OSError):
            files.write(path, json.dumps({"kit": stamp, "results": used}).encode(), durable=False)


def recalled(key: str, work: Callable[[], Result]) -> Result:
    """`work()`, which gives a JSON value that depends on nothing but `key` and the kit."""
    if not _open:
        return work()
    (known, used), name = _open[-1], _digest(key)
    if name not in used:
        used[name] = known[name] if name in known else work()
    return cast("Result", used[name])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:24]


def _kit_stamp() -> str:
    trees = [
        kit.path("templates"),
        *(f"{kit.PACKAGE}/{p}" for p in ("install", "skills", "vendors")),
    ]
    stats = [
        os.stat(os.path.join(parent, name))
        for tree in trees
        for parent, _, names in os.walk(tree)
        for name in names
        if not name.endswith(".pyc")
    ]
    return _digest(repr(sorted((s.st_mtime_ns, s.st_size) for s in stats)))
