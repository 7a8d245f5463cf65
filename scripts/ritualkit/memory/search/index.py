"""A full-text index of a memory. It is a cache: any doubt about it ends in building a new one."""

import os
import sqlite3
from collections.abc import Callable
from typing import TypeVar

from ritualkit import __version__
from ritualkit.core import files, text
from ritualkit.core.errors import RitualError
from ritualkit.memory import caches
from ritualkit.memory.search import items

Result = TypeVar("Result")

# Facts and logs are ranked apart, since a log's length would skew the scores of facts.
TABLES = ("facts", "logs")
_TOKENIZER = "porter unicode61 remove_diacritics 2"
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, signature TEXT) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS items (n INTEGER PRIMARY KEY, kind, status, id, date, path, line)",
    "CREATE INDEX IF NOT EXISTS by_path ON items (path)",
    "CREATE INDEX IF NOT EXISTS by_id ON items (id)",
    *(
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5(id, text, tokenize='{_TOKENIZER}')"
        for table in TABLES
    ),
)


class Index:
    """After `ask`, `unreadable` holds the files that could not be searched."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.unreadable: list[text.UnreadableError] = []

    def ask(self, question: Callable[[sqlite3.Connection], Result]) -> Result:
        folder = os.path.join(caches.folder(self._root), "recall")
        path = os.path.join(folder, f"index-{__version__}.sqlite")
        try:
            with files.Lock(folder):
                return self._on_disk(path, question)
        except (OSError, sqlite3.Error):
            return self._in_memory(path, question)  # Read-only, or full.

    def _on_disk(self, path: str, question: Callable[[sqlite3.Connection], Result]) -> Result:
        try:
            return self._answer(sqlite3.connect(path), question)
        except sqlite3.Error:
            for name in files.listing(os.path.dirname(path)):
                files.remove(os.path.join(os.path.dirname(path), name))
            return self._answer(sqlite3.connect(path), question)

    def _in_memory(self, cached: str, question: Callable[[sqlite3.Connection], Result]) -> Result:
        """A cache that cannot be updated is still a head start."""
        try:
            if data := files.read(cached):
                database = sqlite3.connect(":memory:")
                database.deserialize(data)
                return self._answer(database, question)
        except (OSError, sqlite3.Error):
            pass
        try:
            return self._answer(sqlite3.connect(":memory:"), question)
        except sqlite3.OperationalError as error:
            raise RitualError(
                f"recall needs SQLite with FTS5, and this Python's says: {error}. Set "
                "RITUAL_PYTHON to another Python, or use `git grep -i WORD memory/`."
            ) from None

    def _answer(
        self, database: sqlite3.Connection, question: Callable[[sqlite3.Connection], Result]
    ) -> Result:
        try:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("PRAGMA temp_store = MEMORY")
            with database:
                for statement in _SCHEMA:
                    database.execute(statement)
                self._update(database)
            return question(database)
        finally:
            database.close()

    def _update(self, database: sqlite3.Connection) -> None:
        self.unreadable = []
        present = items.signatures(self._root)
        indexed = dict(database.execute("SELECT path, signature FROM files"))
        if indexed == present:
            return
        for path in (path for path in indexed if indexed[path] != present.get(path)):
            for table in TABLES:
                rows = "SELECT n FROM items WHERE path = ?"
                database.execute(f"DELETE FROM {table} WHERE rowid IN ({rows})", (path,))
            database.execute("DELETE FROM items WHERE path = ?", (path,))
            database.execute("DELETE FROM files WHERE path = ?", (path,))
        for path in sorted(path for path in present if indexed.get(path) != present[path]):
            try:
                self._add(database, path, present[path])
            except text.UnreadableError as error:
                self.unreadable.append(error)

    def _add(self, database: sqlite3.Connection, path: str, signature: str) -> None:
        for item in items.in_file(self._root, path):
            fields = [storable(f) if isinstance(f, str) else f for f in item]
            row = database.execute("INSERT INTO items VALUES (NULL, ?, ?, ?, ?, ?, ?)", fields[:-1])
            table = "logs" if item.kind == items.LOG else "facts"
            database.execute(
                f"INSERT INTO {table} (rowid, id, text) VALUES (?, ?, ?)",
                (row.lastrowid, storable(item.id), fields[-1]),
            )
        database.execute("INSERT OR REPLACE INTO files VALUES (?, ?)", (storable(path), signature))


def storable(content: str) -> str:
    """SQLite takes no lone surrogates, and stops reading at a zero."""
    return content.encode("utf-8", "replace").decode().replace("\0", " ")
