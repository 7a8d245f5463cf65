"""Ranks what the index holds against a query. The query is only ever words, never syntax."""

import re
import sqlite3

from ritualkit.memory.reading import gists
from ritualkit.memory.search.index import TABLES, storable
from ritualkit.memory.search.items import LOG, Item
from ritualkit.memory.writing import phrasing

_MAX_TERMS = 24
_MAX_TERM = 300
_SNIPPET_BYTES = 240
# bm25 is negative, best first, so a factor below 1 moves a hit down.
_WEIGHT = (
    "CASE status WHEN 'superseded' THEN 0.6 WHEN 'archived' THEN 0.8 WHEN 'stub' THEN 0.5 "
    "ELSE 1 END * CASE kind WHEN 'note' THEN 0.6 ELSE 1 END"
)

Hit = tuple[int, str]  # An item's number, and the FTS query that found it, if one did.


def search(database: sqlite3.Connection, query: str, limit: int) -> list[Item]:
    """Lookups by id or path, then what has every word, then what has some. `text` is a snippet."""
    words = storable(query).split()
    hits = dict(_named(database, words))
    for expression in _expressions(words):
        if len(hits) < limit:
            ranked = [_ranked(database, table, expression, limit + len(hits)) for table in TABLES]
            in_facts, in_logs = ([hit for hit in found if hit[0] not in hits] for found in ranked)
            hits.update(_shared(in_facts, in_logs, limit - len(hits)))
    if not hits and words:
        hits.update(_containing(database, " ".join(words), limit))
    return [_item(database, number, hits[number], words) for number in list(hits)[:limit]]


def _named(database: sqlite3.Connection, words: list[str]) -> list[Hit]:
    sql = "SELECT n FROM items WHERE id = ?1 OR path = ?2 ORDER BY status = 'archived', n"
    names = [word.strip("`[],") for word in words[:_MAX_TERMS]]
    return [
        (number, "")
        for name in names
        if name
        for (number,) in database.execute(sql, (name.removesuffix(".md"), name))
    ]


def _expressions(words: list[str]) -> list[str]:
    """A word with punctuation in it, such as an id or a path, matches as a phrase."""
    terms = [word[:_MAX_TERM] for word in words if re.search(r"[^\W_]", word)]
    telling = [term for term in terms if term.lower().strip("?.,!") not in phrasing.FILLERS]
    terms = list(dict.fromkeys(telling or terms))[:_MAX_TERMS]
    # A file is often mentioned by its name alone.
    looser = [term.rstrip("/").rpartition("/")[2] or term for term in terms]
    expressions = [" AND ".join(map(_quoted, terms)), " OR ".join(map(_quoted, looser))]
    return [expression for expression in dict.fromkeys(expressions) if expression]


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


def _ranked(database: sqlite3.Connection, table: str, expression: str, limit: int) -> list[Hit]:
    sql = (
        f"SELECT n FROM {table} JOIN items ON n = {table}.rowid WHERE {table} MATCH ? "
        f"ORDER BY bm25({table}, 3, 1) * {_WEIGHT}, items.date DESC, items.id DESC, path, line "
        "LIMIT ?"
    )
    return [(number, expression) for (number,) in database.execute(sql, (expression, limit))]


def _shared(in_facts: list[Hit], in_logs: list[Hit], room: int) -> list[Hit]:
    """Facts come first, but leave the logs up to a third of the room."""
    first = in_facts[: room - min(len(in_logs), room // 3)]
    return first + in_logs[: room - len(first)]


def _containing(database: sqlite3.Connection, piece: str, limit: int) -> list[Hit]:
    """For part of a word, and for scripts that put no spaces between words."""
    if not re.search(r"[^\W_]", piece):
        return []
    pattern = "%" + re.sub(r"([%_\\])", r"\\\1", piece[:_MAX_TERM]) + "%"
    where = r"text LIKE ?1 ESCAPE '\' OR id LIKE ?1 ESCAPE '\' ORDER BY rowid DESC LIMIT ?2"
    return [
        (number, "")
        for table in TABLES
        for (number,) in database.execute(
            f"SELECT rowid FROM {table} WHERE {where}", (pattern, limit)
        )
    ]


def _item(database: sqlite3.Connection, number: int, expression: str, words: list[str]) -> Item:
    sql = "SELECT kind, status, id, date, path, line FROM items WHERE n = ?"
    kind, status, name, date, path, line = database.execute(sql, (number,)).fetchone()
    table = "logs" if kind == LOG else "facts"
    [content] = database.execute(f"SELECT text FROM {table} WHERE rowid = ?", (number,)).fetchone()
    if expression and len(content) > _SNIPPET_BYTES:
        sql = f"SELECT snippet({table}, 1, '', '', '…', 28) FROM {table} WHERE {table} MATCH ?"
        [snippet] = database.execute(f"{sql} AND rowid = ?", (expression, number)).fetchone()
        at = content.find(snippet.strip("…"))
    elif (at := content.lower().find(" ".join(words).lower())) > 80:
        snippet = "…" + content[at - 40 :]
    else:
        snippet = gists.of_log(content) if kind == LOG else content
    line += content.count("\n", 0, max(at, 0))
    return Item(kind, status, name, date, path, line, gists.clip(snippet, _SNIPPET_BYTES))
