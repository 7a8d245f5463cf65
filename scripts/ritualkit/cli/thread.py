"""Open or close a thread: unfinished work, or a question. An open thread never fades.

ritual thread open "Retry failed uploads; blocked on the vendor's rate limits."
ritual thread close retry-failed-uploads "Done, with exponential back-off."
"""

import argparse

from ritualkit.cli import writing
from ritualkit.core.errors import RitualError


def configure(parser: argparse.ArgumentParser) -> None:
    action = writing.actions(parser)
    writing.add_text(action("open", "note what is left to do, or to decide"))
    closing = action("close", "mark it done or dropped; it then fades like a fact")
    closing.add_argument("id", metavar="ID")
    closing.add_argument("words", nargs="*", metavar="OUTCOME", help="how it ended, in a sentence")
    closing.add_argument("--outcome", "--note", "--reason", "--text", "-m", help=argparse.SUPPRESS)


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
