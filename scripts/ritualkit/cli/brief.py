"""What an agent needs to know to start, in at most 8,000 bytes.

Project state, vision, invariants, open threads, the most used facts, the last sessions, and what
is owed. It says what it left out; `ritual recall` finds that.
"""

import argparse

from ritualkit.cli import arguments, output
from ritualkit.memory.brief import page
from ritualkit.memory.brief.overview import Overview
from ritualkit.memory.reading import store


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_format(parser)


def run(args: argparse.Namespace) -> int:
    view = Overview(store.require_root())
    text = page.fit(view)
    if args.format == "text":
        print(text, end="")
        return 0
    output.print_json(
        {
            "text": text,
            "invariants": [fact_id for fact_id, _ in view.invariants if fact_id],
            "open_threads": [fact_id for fact_id, _ in view.threads if fact_id],
            "sessions": view.session_count + len(view.stubs),
            "stubs": len(view.stubs),
            "sessions_since_review": view.sessions_since_review,
            "review_due": view.review_due,
        }
    )
    return 0
