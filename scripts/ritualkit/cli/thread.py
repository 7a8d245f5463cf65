"""Open or close a thread: unfinished work, or a question. An open thread never fades.

ritual thread open "Retry failed uploads; blocked on the vendor's rate limits."
ritual thread close retry-failed-uploads "Done, with exponential back-off."
"""

from __future__ import annotations

import argparse

from ritualkit.cli import arguments, free_text, writing
from ritualkit.core.errors import RitualError


def configure(parser: argparse.ArgumentParser) -> None:
    free_text.allow(parser)
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    opening = actions.add_parser("open", help="note what is left to do", allow_abbrev=False)
    writing.add_text(opening)
    closing = actions.add_parser("close", help="mark it done or dropped", allow_abbrev=False)
    closing.add_argument("id", metavar="ID")
    closing.add_argument("words", nargs="*", metavar="OUTCOME", help="how it ended, in a sentence")
    closing.add_argument("--outcome", "--note", "--reason", "--text", "-m", help=argparse.SUPPRESS)
    for action in (opening, closing):
        arguments.add_format(action)


def run(args: argparse.Namespace) -> int:
    if args.action == "open":
        fact_id, content = writing.id_and_text(args)
        return writing.change(
            args, "Opened", lambda editor: editor.open_thread(content, fact_id), content, fact_id
        )
    if args.words and args.outcome:
        raise RitualError("give the outcome once, as one argument in quotes.")
    outcome = writing.given(" ".join(args.words) or args.outcome or "")
    return writing.change(
        args, "Closed", lambda editor: editor.close_thread(args.id, outcome), outcome
    )
