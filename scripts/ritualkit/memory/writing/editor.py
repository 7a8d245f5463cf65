"""What the `fact` and `thread` commands can do, in either format."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from ritualkit.memory.facts import Fact, NewFact
from ritualkit.memory.format1.draft import Draft
from ritualkit.memory.format1.editing import BulletEditor
from ritualkit.memory.model import Memory
from ritualkit.memory.writing import sessions
from ritualkit.memory.writing.file_editor import FileEditor


class Editor(Protocol):
    """Each method gives the fact as it then stands. Nothing is written before `save`."""

    def add(self, new: NewFact) -> Fact: ...

    def open_thread(self, new: NewFact) -> Fact: ...

    def close_thread(self, fact_id: str, outcome: str = "") -> Fact: ...

    def edit(self, fact_id: str, content: str | None, paths: Sequence[str] | None = None) -> Fact:
        """None keeps what it has."""

    def supersede(self, old_id: str, successor: NewFact | str | None) -> Fact:
        """By a new fact, by the fact with this id, or by nothing."""

    def reactivate(self, fact_id: str) -> Fact: ...

    def save(self) -> None: ...


@contextmanager
def editing(memory: Memory) -> Iterator[Editor]:
    """Holds the lock, and saves unless there was an error. `memory` must not be loaded yet."""
    with sessions.lock(memory.root):
        editor: Editor = (
            FileEditor(memory)
            if memory.format > 1
            else BulletEditor(Draft(memory.root), memory.now)
        )
        yield editor
        sessions.sweep(memory.root)
        editor.save()
