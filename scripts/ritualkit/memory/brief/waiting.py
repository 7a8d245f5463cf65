"""Which logs are still stubs, without opening thousands of them at every start."""

import contextlib
import os

from ritualkit.core import files
from ritualkit.memory import caches, stems, stubs

# A log does not turn back into a stub, unless a checkout takes it back. That befalls recent ones.
_ALWAYS_READ = 50
_HEAD_BYTES = 4096


def stub_stems(root: str, logs: list[str]) -> list[str]:
    """`logs` is `stems.listed(root)`. The logs known to be real are cached by name."""
    cache = os.path.join(caches.folder(root), "real-logs")
    known = _read(cache) if len(logs) > _ALWAYS_READ else set()
    unknown = [stem for stem in logs[:-_ALWAYS_READ] if stem not in known]
    found = [stem for stem in unknown + logs[-_ALWAYS_READ:] if _is_stub(root, stem)]
    if not set(unknown).issubset(found):
        real = set(logs[:-_ALWAYS_READ]).difference(found)
        # A read-only git directory: read them all again next time.
        with contextlib.suppress(OSError):
            files.write(cache, os.fsencode("/".join(real)), durable=False)
    return found


def _read(cache: str) -> set[str]:
    try:
        return set(os.fsdecode(files.read(cache) or b"").split("/"))
    except OSError:
        return set()


def _is_stub(root: str, stem: str) -> bool:
    path = stems.path(stem)
    try:
        head = files.read(f"{root}/{path}", _HEAD_BYTES) or b""
    except OSError:
        return False
    may_be = b"(auto-stub" in head or b"\0" in head  # Zero bytes: UTF-16.
    return may_be and stubs.is_stub_file(root, path)
