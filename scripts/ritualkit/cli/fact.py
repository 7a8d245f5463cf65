"""Add, show, reword, supersede or reactivate a fact. The next `ritual log` declares the change.

ritual fact add "Imports commit every 500 rows, since larger batches lock the table."
ritual fact add --id one-db-writer --invariant "Only the importer writes to the database."
ritual fact supersede batch-size-50 "Imports commit every 500 rows." --id batch-size-500
"""

import argparse

from ritualkit.cli import output, writing
from ritualkit.core.errors import RitualError
from ritualkit.core.kit import COMMAND
from ritualkit.memory.format1 import draft, editing, moving
from ritualkit.memory.reading import store


def configure(parser: argparse.ArgumentParser) -> None:
    action = writing.actions(parser)
    add = action("add", "record something that a later session needs to know")
    writing.add_text(add)
    add.add_argument("--section", help="a heading of continuity.md; default: Key Decisions")
    add.add_argument(
        "--invariant",
        "--core",
        action="store_true",
        help="a rule, set by a human, that never fades",
    )
    add.add_argument("--tier", choices=["working", "core"], help=argparse.SUPPRESS)
    add.add_argument("--supersedes", metavar="OLD", help="the fact that this one replaces")

    action("show", "print facts in full, live or archived").add_argument(
        "ids", nargs="+", metavar="ID"
    )
    writing.add_text(action("edit", "reword a fact or thread, keeping its meaning"), is_new=False)

    supersede = action("supersede", "replace a fact that no longer holds, or mark it void")
    supersede.add_argument("old", metavar="OLD", help="the id of the fact that no longer holds")
    writing.add_text(supersede)
    supersede.add_argument(
        "--by", "--with", dest="id", help="the id of a successor that exists already"
    )
    supersede.add_argument("--void", action="store_true", help="nothing replaces it")

    action("reactivate", "bring an archived fact back").add_argument("id", metavar="ID")


def run(args: argparse.Namespace) -> int:
    actions = {"add": _add, "show": _show, "edit": _edit, "supersede": _supersede}
    if args.action in actions:
        return actions[args.action](args)
    return writing.change(args, "Reactivated", lambda editor: editor.reactivate(args.id))


def _add(args: argparse.Namespace) -> int:
    fact_id, content = writing.id_and_text(args)
    if args.supersedes:
        return _replace(args, args.supersedes, fact_id, content)
    core = args.invariant or args.tier == "core"
    section = " ".join((args.section or "").split()).lstrip("# ")
    section = section or (editing.INVARIANTS if core else moving.DECISIONS)
    return writing.change(
        args,
        "Added",
        lambda editor: editor.add(content, fact_id, section, core=core),
        content,
        fact_id,
        section,
    )


def _edit(args: argparse.Namespace) -> int:
    fact_id, content = writing.id_and_text(args)
    if fact_id is None:
        raise RitualError(f'name the fact first: `{COMMAND} fact edit ID "TEXT"`.')
    return writing.change(args, "Reworded", lambda editor: editor.edit(fact_id, content), content)


def _supersede(args: argparse.Namespace) -> int:
    given = [word for word in (args.id, args.text, *args.words) if word is not None]
    if args.void == bool(given):
        raise RitualError(
            f"say what replaces `{args.old}`: the new TEXT, `--by ID` for a fact that exists, "
            "or `--void` for nothing."
        )
    if args.void or (len(given) == 1 and args.text is None and _is_one_word(given[0])):
        return _replace(args, args.old, given[0] if given else None, None)
    return _replace(args, args.old, *writing.id_and_text(args))


def _replace(args: argparse.Namespace, old: str, new: str | None, content: str | None) -> int:
    return writing.change(
        args, "Superseded", lambda editor: editor.supersede(old, new, content), content, new
    )


def _is_one_word(argument: str) -> bool:
    return len(argument.split()) == 1 and argument != "-" and argument.isascii()


def _show(args: argparse.Namespace) -> int:
    memory = store.Files(store.require_root(), tolerant=True)
    try:
        found = [draft.find(memory, fact_id) for fact_id in args.ids]
    finally:
        for problem in memory.unreadable.values():
            output.say(str(problem))
    if args.format == "json":
        described = [writing.described(fact) for fact in found]
        output.print_json(described if len(found) > 1 else described[0])
        return 0
    for fact in found:
        place = "archived" if store.is_archive_path(fact.path) else fact.section or "live"
        print(f"{fact.path}:{fact.start + 1} ({place})", *fact.lines, sep="\n")
    return 0
