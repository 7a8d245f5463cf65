"""JSON for the hook path: the standard library's C routines, without `import json`.

That import brings in `re` and `enum`, and doubles the interpreter's start-up time.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(source: bytes) -> Any:
    """Raises `ValueError` for anything that is not one JSON value."""
    text = source.decode("utf-8", "replace").lstrip("\ufeff").strip()
    try:
        value, end = _json.make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
    except (StopIteration, RecursionError, SystemError):
        # SystemError: the scanner looks for its exception class in `json`, which is not loaded.
        raise ValueError("not valid JSON") from None
    if end != len(text):
        raise ValueError("text after the JSON value")
    return value


def dumps(value: object) -> str:
    """One line of ASCII."""
    if isinstance(value, str):
        return _json.encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dumps(str(k))}: {dumps(v)}" for k, v in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(dumps, value)) + "]"
    if value is None:
        return "null"
    if isinstance(value, (int, float)):
        return repr(value).lower()
    raise TypeError(f"{type(value).__name__} has no JSON form")
