"""What `recall` can find: the facts, logs and other notes in each file of a memory."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from ritualkit.core import text
from ritualkit.memory import stems
from ritualkit.memory.reading import bullets, documents, logs, store

LOG = "log"
# Manuals and settings that agent-memory keeps beside the memory.
_NOT_NOTES = ("memory/PROTOCOL.md", "memory/decay-policy.md", "memory/smoke-test.md")


class Item(NamedTuple):
    """`kind` is `fact`, `thread`, `note` or `log`. A log's id is its stem, and a note has none."""

    kind: str
    status: str
    id: str
    date: str
    path: str
    line: int
    text: str


def signatures(root: str) -> dict[str, str]:
    """Each searchable file, with a value that changes when it does."""
    found = {}
    for folder, wanted in (
        (stems.FOLDER, stems.is_log_path),
        (store.ARCHIVE, store.is_archive_path),
        (store.THREADS, store.is_thread_path),
        (store.FOLDER, lambda path: path.endswith(".md") and path not in _NOT_NOTES),
    ):
        if os.path.isdir(os.path.join(root, folder)):
            with os.scandir(os.path.join(root, folder)) as entries:
                paths = ((f"{folder}/{entry.name}", entry) for entry in entries)
                found.update({path: _signature(entry) for path, entry in paths if wanted(path)})
    return found


def in_file(root: str, path: str) -> Iterator[Item]:
    """Raises `text.UnreadableError`."""
    if stems.is_log_path(path):
        log = logs.read(root, os.path.basename(path)[:-3])
        if log.problem:
            raise log.problem
        date = log.stem[:10] if stems.is_dated(log.stem) else ""
        yield Item(LOG, "stub" if log.is_stub else "", log.stem, date, path, 1, log.text)
        return
    document = documents.read(root, path) or documents.Document(path, text.Text())
    for fact in document.facts:
        kind = "thread" if fact.thread else "fact"
        yield Item(kind, _status(fact), fact.id, fact.created, path, fact.start + 1, fact.text)
    status = "archived" if store.is_archive_path(path) else ""
    for block in document.blocks:
        if not block.footers:
            yield Item("note", status, "", "", path, block.start + 1, document.text_of(block))


def _status(fact: bullets.Bullet) -> str:
    if fact.superseded:
        return "superseded"
    return "archived" if store.is_archive_path(fact.path) else fact.thread or "live"


def _signature(entry: os.DirEntry[str]) -> str:
    try:
        status = entry.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
