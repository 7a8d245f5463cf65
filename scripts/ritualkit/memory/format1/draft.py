"""Changes to a memory, worked out in full before the first byte is written."""

from __future__ import annotations

import os
from collections.abc import Iterable

from ritualkit.core import files, location
from ritualkit.core.errors import RefusalError
from ritualkit.memory.model import unknown_id
from ritualkit.memory.reading import documents, store
from ritualkit.memory.reading.bullets import Bullet
from ritualkit.memory.reading.documents import Document


class Draft(store.Files):
    """Reads like the memory as it will be. The caller holds `sessions.lock`.

    Files are written in the order of their changes. A fact that moves is put in its new place
    first, so that a kill leaves it twice and never not at all.
    """

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self._writes: list[tuple[str, bytes | None]] = []

    @property
    def changed_paths(self) -> list[str]:
        return list(dict.fromkeys(path for path, _ in self._writes))

    @property
    def thread_files(self) -> list[Document]:
        return self._all(filter(self.places.is_thread, self._with_new(self.places.threads)))

    @property
    def archives(self) -> list[Document]:
        return self._all(filter(self.places.is_archive, self._with_new(self.places.archive)))

    def home(self, fact: Bullet) -> Document:
        return self.document(fact.path) or documents.parse(fact.path, "")

    def put(self, document: Document) -> None:
        old = self.document(document.path)
        if old is None or old.data != document.data:
            refuse_conflict(old)
            self._documents[document.path] = document
            self.put_bytes(document.path, document.data)

    def delete(self, path: str) -> None:
        refuse_conflict(self.document(path))
        self._documents[path] = None
        self.put_bytes(path, None)

    def put_bytes(self, path: str, data: bytes | None) -> None:
        if self._writes and self._writes[-1][0] == path:
            self._writes.pop()
        self._writes.append((path, data))

    def save(self) -> None:
        targets = [location.writable(self.root, path) for path, _ in self._writes]
        for target, (path, data) in zip(targets, self._writes, strict=True):
            if data is None:
                files.remove(os.path.join(self.root, path))
            else:
                files.write(target, data)

    def _with_new(self, folder: str) -> Iterable[str]:
        return sorted({*store.markdown_in(self.root, folder), *self._documents})


def find(memory: store.Files, fact_id: str) -> Bullet:
    """A live fact, else an archived one, else one in another file, such as the vision."""
    for fact in memory.live:
        if fact.id == fact_id:
            return fact
    known = every_fact(memory)
    if found := next((fact for fact in known if fact.id == fact_id), None):
        return found
    raise unknown_id(fact_id, [fact.id for fact in known])


def every_fact(memory: store.Files) -> list[Bullet]:
    vision = memory.vision
    return [*memory.live, *memory.archived, *(vision.facts if vision else [])]


def refuse_conflict(document: Document | None) -> None:
    if document and (line := document.conflict_line):
        raise RefusalError(
            f"{document.path}:{line} holds an unresolved merge conflict. Resolve it, then run "
            "this again."
        )
