"""Write this session's log. If a stub of this session waits, it becomes the log.

  ritual log "Fixed the date parser for two-digit years."
  ritual log "Imports are batched." --referenced one-db-writer --body - <<'END'
  ## Decisions
  ...
  END

A summary alone makes a one-line log. What `ritual fact` and `ritual thread` have changed is
declared by itself. With no summary, the log's markdown is read from standard input.
"""

from __future__ import annotations

import argparse
import os
import re

from ritualkit import vendors
from ritualkit.cli import arguments, output, writing
from ritualkit.core import clock, config
from ritualkit.core.errors import RitualError
from ritualkit.core.kit import COMMAND
from ritualkit.memory import stems
from ritualkit.memory.reading import logs, store
from ritualkit.memory.reading.facts import Fact
from ritualkit.memory.writing import draft, logbook, sessions, undeclared
from ritualkit.memory.writing.log_text import Entry

_WORKING_DAY_MINUTES = 12 * 60
_DECLARED = (
    undeclared.CREATED,
    undeclared.UPDATED,
    undeclared.REACTIVATED,
    undeclared.SUPERSEDED,
    undeclared.CLOSED,
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="SUMMARY", help="what was done, and why")
    add("--summary", "--message", "-m", help="the same, as a flag")
    add("--body", "--details", metavar="TEXT", help="more markdown; - reads standard input")
    add("--stdin", dest="body", action="store_const", const="-", help=argparse.SUPPRESS)
    add("--decision", action="append", metavar="TEXT", help="a decision and its reason; repeatable")
    add("--next", action="append", metavar="TEXT", help="for the next session; repeatable")
    add("--agent", metavar="NAME", help="default: the client that runs this")
    add("--user", metavar="REQUEST", help="what the user asked for")
    flags = ("--referenced", "--references", "--refs", "--ref")
    add(*flags, action="append", metavar="IDS", help="facts that you relied on, with commas")
    for label in _DECLARED:
        purpose = f"facts {label.lower()} by hand; seldom needed, as changes are noticed"
        add(f"--{label.lower()}", action="append", metavar="IDS", help=purpose)
    add("--full", action="store_true", help="a full log, even for one line")
    add("--light", "--lite", action="store_true", help=argparse.SUPPRESS)
    target = parser.add_mutually_exclusive_group().add_argument
    target("--stub", "--enrich", metavar="NAME", help="enrich this older stub")
    target("--append", action="store_true", help="add to the log that this session has written")
    target("--new", action="store_true", help="write a new log, even if a stub waits")
    arguments.add_format(parser)


def run(args: argparse.Namespace) -> int:
    root = store.require_root()
    entry = _entry(args)
    writing.refuse_secrets(root, entry.body, entry.agent, entry.user, "\n".join(entry.references))
    with sessions.lock(root):
        memory = store.Memory(root, tolerant=True)
        known = {fact.id: fact for fact in reversed(draft.every_fact(memory))}
        _declare(args, entry, known, memory)
        if not args.stub:  # What has changed now is not the work of an older session.
            logbook.declare_changes(memory, entry)
        sessions.sweep(root)
        action, stem = _write(args, root, entry)
    used = sorted(logs.ids_in("\n".join(entry.references)) & known.keys())
    if args.format == "json":
        output.print_json({"path": stems.path(stem), "action": action, "references": used})
    else:
        print(stems.path(stem))
    _hint(root, [known[fact_id] for fact_id in used])
    return 0


def _hint(root: str, used: list[Fact]) -> None:
    # A long session outlasts the window, and its first stub would be forgotten.
    if stub := logbook.waiting_stub(root, clock.now(), _WORKING_DAY_MINUTES):
        output.say(f'an earlier stub still waits: `{COMMAND} log --stub {stub} "SUMMARY"`.')
    for fact in used:
        if store.is_archive_path(fact.path) and not fact.superseded:
            output.say(
                f"`{fact.id}` is archived. Bring it back: `{COMMAND} fact reactivate {fact.id}`."
            )


def _entry(args: argparse.Namespace) -> Entry:
    said = [*args.words, *([args.summary] if args.summary is not None else [])]
    is_piped = "-" in said or not (said or args.body or args.decision or args.next or args.append)
    parts = [" ".join(word for word in said if word != "-")]
    parts.append(writing.given("-" if "-" in said else None) if is_piped else "")
    parts.append(writing.given(args.body or ""))
    for title, items in (("Decisions", args.decision), ("Next", args.next)):
        bullets = "".join(f"\n- {' '.join(item.split())}" for item in items or [])
        parts.append(bullets and f"## {title}{bullets}")
    entry = Entry(
        "\n\n".join(part.rstrip() for part in parts if part.strip()),
        args.agent or "",
        args.user or "",
    )
    if not entry.body and not args.append:
        raise RitualError(f'the log is empty. Say what was done: `{COMMAND} log "SUMMARY"`.')
    if not entry.agent or entry.agent.startswith("auto-stub"):
        session = vendors.shell_session(os.environ)
        entry.agent = session[0].title if session else "unknown"
    entry.is_full = args.full
    entry.body = " ".join(entry.body.split()) if args.light else entry.body
    return entry


def _declare(
    args: argparse.Namespace, entry: Entry, known: dict[str, Fact], memory: store.Memory
) -> None:
    def checked(fact_id: str) -> Fact:
        if fact_id in known:
            return known[fact_id]
        raise next(iter(memory.unreadable.values()), draft.unknown_id(fact_id, known))

    for fact_id in entry.listed_ids():
        checked(fact_id)
    for label in ("Referenced", *_DECLARED):
        given = " ".join(getattr(args, label.lower()) or [])
        named = [checked(word) for word in re.split(r"(?:->|[\s,;:=→`])+", given) if word]
        if label == undeclared.SUPERSEDED:
            entry.declare(label, logbook.supersessions(named))
        else:
            entry.declare(label, [fact.id for fact in named])


def _write(args: argparse.Namespace, root: str, entry: Entry) -> tuple[str, str]:
    now = clock.now()
    window = config.load(root).number("memory.session_window_minutes")
    if args.stub:
        stub: str | None = logbook.named_stub(root, args.stub)
    else:
        stub = None if args.new else logbook.waiting_stub(root, now, window)
    own = sessions.current(stems.names(root), now, window) if args.append else None
    if own and own != stub:
        logbook.extend(root, own, entry)
        return "extended", own
    if not entry.body:
        raise RitualError(f'this session has no log yet. Write one: `{COMMAND} log "SUMMARY"`.')
    if stub:
        logbook.enrich(root, stub, entry, now)
        return "enriched", stub
    return "created", logbook.create(root, entry, now)
