"""Do the mechanical part of a memory review, then list what needs judgment.

Refreshes footers, brings back archived facts that a log used again, archives and indexes
what has faded or was superseded, and stamps the review. No text is deleted, and a second
run changes nothing.
"""

import argparse

from ritualkit.cli import arguments, output
from ritualkit.core import clock
from ritualkit.core.errors import RefusalError, RitualError
from ritualkit.core.kit import COMMAND
from ritualkit.core.words import count
from ritualkit.memory import policy
from ritualkit.memory.format1 import cadence, judgment, placing
from ritualkit.memory.format1.draft import Draft, refuse_conflict
from ritualkit.memory.format1.review import Review, stamp_for
from ritualkit.memory.reading import logs, store
from ritualkit.memory.reading.usage import Usage
from ritualkit.memory.writing import sessions

_STAMPS = {"invariants": cadence.INVARIANTS, "harvest": cadence.HARVEST}
_MOST_NAMED = 25
_ADVICE = {
    "stubs": ("Stubs", f'Summarise each from its commits: `{COMMAND} log --stub NAME "SUMMARY"`.'),
    "long_closed_threads": (
        "Long closed threads",
        f'Cut each to its outcome, in 3 to 6 lines: `{COMMAND} fact edit ID "TEXT"`.',
    ),
    "stale_threads": (
        "Stale threads",
        f"Ask a human whether each still matters. If not: `{COMMAND} thread close ID`.",
    ),
    "invariants_due": (
        "Invariants due for a human's check",
        f"Once a human has confirmed them: `{COMMAND} review --stamp invariants`.",
    ),
    "core_candidates": ("Used enough to be core", "A human may set `tier: core` in the footer."),
    "differing_copies": (
        "Ids with two different versions",
        "Merge the two by hand, or give one a new id. Until then neither moves.",
    ),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", "--dry-run", action="store_true", help="report, and write nothing")
    parser.add_argument(
        "--stamp",
        choices=list(_STAMPS),
        help="no review: only record that a human has confirmed the invariants, or that the "
        "docs were harvested",
    )
    arguments.add_format(parser)


def run(args: argparse.Namespace) -> int:
    root = store.require_root()
    with sessions.lock(root):
        draft = Draft(root)
        usage = Usage(logs.each(root))
        report, lines = (_stamp if args.stamp else _review)(draft, usage, args)
        if not args.dry_run:
            sessions.sweep(root)
            draft.save()
    if args.format == "json":
        output.print_json({**report, "changed": draft.changed_paths, "dry_run": args.dry_run})
    else:
        print("\n".join(["Dry run: nothing was written."] * args.dry_run + lines))
    return 0


def _stamp(
    draft: Draft, usage: Usage, args: argparse.Namespace
) -> tuple[dict[str, object], list[str]]:
    key, stamp = _STAMPS[args.stamp], str(stamp_for(usage.sessions, clock.now()))
    draft.put(placing.set_entry(draft.continuity, key, stamp))
    return {key: stamp}, [f"{key}: {stamp}"]


def _review(
    draft: Draft, usage: Usage, _: argparse.Namespace
) -> tuple[dict[str, object], list[str]]:
    rules = _checked_inputs(draft, usage)
    review = Review(draft, usage, rules, clock.now())
    done = {
        "archived": review.archived,
        "reactivated": review.reactivated,
        "deduplicated": review.merged,
    }
    needed = judgment.needed(draft, usage, rules)
    lines = [
        f"{step.capitalize()} ({len(ids)}): {_names(ids)}" for step, ids in done.items() if ids
    ]
    if review.refreshed:
        lines.append(f"Refreshed {count(len(review.refreshed), 'footer')}.")
    lines.append(f"Stamped {review.stamp}." if draft.changed_paths else "The memory is up to date.")
    if any(needed.values()):
        lines += ["", "Needs judgment:"]
    for kind, names in needed.items():
        title, advice = _ADVICE[kind]
        lines += [f"- {title} ({len(names)}): {_names(names)}", f"  {advice}"] if names else []
    return {**done, "refreshed": review.refreshed, "stamp": str(review.stamp), **needed}, lines


def _checked_inputs(draft: Draft, usage: Usage) -> policy.Policy:
    """With a log or the policy missing from the count, live facts would look faded."""
    rules = policy.load(draft.root)
    if problem := rules.unreadable or next(iter(usage.unreadable.values()), None):
        raise RefusalError(f"{problem} A review without it could archive live facts.")
    if rules.problems:
        raise RitualError("\n".join(rules.problems))
    for document in (draft.continuity, *draft.thread_files, *draft.archives):
        refuse_conflict(document)
    return rules


def _names(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    more = f" and {rest} more (`--format json` lists all)" if rest > 0 else ""
    return ", ".join(names[:_MOST_NAMED]) + more
