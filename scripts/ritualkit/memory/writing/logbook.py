"""Writes a session's log: a new one, over a waiting stub, or onto the session's own."""

import os

from ritualkit.core import files, git, text
from ritualkit.core.errors import RefusalError, RitualError
from ritualkit.core.kit import COMMAND
from ritualkit.memory import stems, stubs
from ritualkit.memory.reading import documents
from ritualkit.memory.writing import log_text, sessions
from ritualkit.memory.writing.log_text import Entry


def waiting_stub(root: str, now: float, window_minutes: int) -> str | None:
    """The newest stub of the session under way."""
    names = stems.names(root)
    while stem := sessions.current(names, now, window_minutes):
        if stubs.is_stub_file(root, stems.path(stem)):
            return stem
        names.remove(f"{stem}.md")
    return None


def named_stub(root: str, name: str) -> str:
    """`name` is a stem, a file name or a path."""
    stem = os.path.basename(name).removesuffix(".md")
    if stem not in stems.listed(root):
        raise RitualError(f"{stems.path(stem)} does not exist. `{COMMAND} lint` lists the stubs.")
    if not stubs.is_stub_file(root, stems.path(stem)):
        raise RefusalError(f"{stems.path(stem)} is not a stub, and past logs are not rewritten.")
    return stem


def create(root: str, entry: Entry, now: float) -> str:
    return sessions.create(
        root, git.find(root), now, lambda moment: log_text.render(entry, sessions.title(moment))
    )


def enrich(root: str, stem: str, entry: Entry, now: float) -> None:
    target = files.confine(root, stems.path(stem))
    stub = text.read(target, stems.path(stem)) or text.Text()
    log = log_text.render(entry, log_text.title_of(stub.plain, now), stub.plain)
    files.write(target, stub.encode(log.replace("\n", stub.newline)))


def extend(root: str, stem: str, entry: Entry) -> None:
    path = stems.path(stem)
    log = documents.read(root, path) or documents.parse(path, "")
    files.write(files.confine(root, path), log.replaced(log_text.additions(log.lines, entry)).data)
