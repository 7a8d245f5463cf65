"""Search live facts, archived facts and session logs, by words, by id or by file path.

ritual recall why batch size
ritual recall batch-size-500      the fact, then the logs that used it
ritual recall src/importer.py     whatever mentions that file
"""

import argparse
import os

from ritualkit.cli import arguments, output
from ritualkit.core import files
from ritualkit.core.errors import RitualError
from ritualkit.memory.reading import store

_MAX_LIMIT = 100_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(dashed_words=True)
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="WORDS",
        help="plain text; put -- before any that starts with --",
    )
    add("--id", "--path", "--file", action="append", dest="more", help=argparse.SUPPRESS)
    add("-n", "--limit", type=int, default=10, metavar="N", help="at most N hits; default: 10")
    arguments.add_format(parser)


def run(args: argparse.Namespace) -> int:
    root = store.require_root()
    words = [_from_root(root, word) for word in args.words + (args.more or [])]
    if not words:
        raise RitualError("say what to look for: some words, an id or a file's path.")
    if not 1 <= args.limit <= _MAX_LIMIT:
        raise RitualError(f"--limit is {args.limit}. Give a number from 1 to {_MAX_LIMIT}.")
    try:
        from ritualkit.memory.search import index, ranking
    except ImportError:
        raise RitualError(
            "recall needs the sqlite3 module, which this Python lacks. Set RITUAL_PYTHON to "
            "another Python, or use `git grep -i WORD memory/`."
        ) from None
    cache = index.Index(root)
    hits = cache.ask(lambda database: ranking.search(database, " ".join(words), args.limit))
    for problem in cache.unreadable:
        output.say(f"not searched: {problem}")
    if args.format == "json":
        keys = ("kind", "status", "id", "date", "path", "line", "snippet")
        output.print_json([dict(zip(keys, hit, strict=True)) for hit in hits])
        return 0
    for hit in hits:
        label = f"({hit.status} {hit.kind})" if hit.status else ""
        print(*filter(None, [hit.id, hit.date, f"{hit.path}:{hit.line}", label]), sep="  ")
        print(f"    {hit.text}")
    if not hits:
        output.say("nothing in memory/ matches. Try fewer or other words.")
    return 0


def _from_root(root: str, word: str) -> str:
    """Memory names files from the repository's root, wherever this runs."""
    is_file = ("/" in word or "." in word) and os.path.isfile(word) and files.is_inside(root, word)
    return os.path.relpath(os.path.realpath(word), root).replace(os.sep, "/") if is_file else word
