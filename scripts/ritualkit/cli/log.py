"""Write this session's log. If a stub of this session waits, it becomes the log.

  ritual log "Fixed the date parser for two-digit years."
  ritual log "Imports are batched." --referenced one-db-writer --body - <<'END'
  ## Decisions
  ...
  END

A summary alone makes a one-line log. What `ritual fact` and `ritual thread` have changed is
declared by itself. With no summary, the log's markdown is read from standard input.
"""

import argparse
import os

from ritualkit import vendors
from ritualkit.cli import arguments, output, writing
from ritualkit.core import clock, config
from ritualkit.core.errors import RitualError
from ritualkit.core.kit import COMMAND
from ritualkit.memory import stems
from ritualkit.memory.reading import store
from ritualkit.memory.writing import declaring, logbook, sessions
from ritualkit.memory.writing.log_text import Entry

_WORKING_DAY_MINUTES = 12 * 60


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
    for label in declaring.CHANGES:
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
        declarer = declaring.Declarer(root, entry)
        labels = (declaring.REFERENCED, *declaring.CHANGES)
        declarer.add_named({label: getattr(args, label.lower()) or [] for label in labels})
        if not args.stub:  # What has changed now is not the work of an older session.
            declarer.add_changes()
        sessions.sweep(root)
        action, stem = _write(args, root, entry)
    used = declarer.used()
    if args.format == "json":
        output.print_json({"path": stems.path(stem), "action": action, "references": used})
    else:
        print(stems.path(stem))
    _hint(root, declarer)
    return 0


def _hint(root: str, declarer: declaring.Declarer) -> None:
    # A long session outlasts the window, and its first stub would be forgotten.
    if stub := logbook.waiting_stub(root, clock.now(), _WORKING_DAY_MINUTES):
        output.say(f'an earlier stub still waits: `{COMMAND} log --stub {stub} "SUMMARY"`.')
    for hint in declarer.hints():
        output.say(hint)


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
