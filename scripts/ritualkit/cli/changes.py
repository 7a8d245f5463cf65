"""How init, sync and uninstall tell what they changed."""

import os
import shlex
import sys

from ritualkit.cli import output
from ritualkit.core import config
from ritualkit.core.git import KIT_FOLDER, Repo
from ritualkit.core.words import count
from ritualkit.install import ignores
from ritualkit.install.plan import Plan


def print_preview(changed: dict[str, str]) -> None:
    in_kit = [path for path in changed if path.startswith(f"{KIT_FOLDER}/")]
    if in_kit:
        print(f"would {changed[in_kit[0]]} {KIT_FOLDER}/ ({count(len(in_kit), 'file')})")
    for path, action in changed.items():
        if path not in in_kit:
            print(f"would {action} {path}")
    if not changed:
        print("Nothing to change.")


def print_notes(plan: Plan) -> None:
    sys.stdout.flush()
    for note in plan.notes:
        output.say(note)


def mention_opt_out(repo: Repo) -> None:
    if config.opted_out(repo):
        output.say("no hook fires for you until you run `git config --unset ritual.enabled`.")


def print_commit_hint(plan: Plan, changed: dict[str, str], message: str) -> None:
    """A command that stages our changes, and none of the user's other work.

    The message has a conventional type, since a project's commit-msg hook may insist on one.
    """
    repo = plan.repo
    ignored = ignores.ignored(repo, changed)
    tracked = set(repo.names("ls-files", "-z"))
    paths = [p for p in changed if p not in ignored and (changed[p] != "remove" or p in tracked)]
    if paths:
        others = {change.path for change in repo.changes()} - set(paths)
        where = [] if os.path.realpath(".") == repo.root else [f"cd {shlex.quote(repo.root)}"]
        add = f"git add {shlex.join(_shortened(paths, others))}" if others else "git add -A"
        print("To commit:\n  " + " && ".join([*where, add, f'git commit -m "chore: {message}"']))
    hidden = [p for p in ignored if changed[p] != "remove" and "/skills/" not in p]
    if hidden:
        plan.note(
            f"Git ignores {', '.join(_shortened(hidden, tracked))}, so a fresh clone starts "
            "without it. To share it, check it for anything private and use `git add -f`."
        )


def _shortened(paths: list[str], others: set[str]) -> list[str]:
    """Each path's topmost folder that holds none of `others`."""
    mixed = {parent for other in others for parent in ignores.parents(other)}
    tops = (next((p for p in ignores.parents(path) if p not in mixed), path) for path in paths)
    return list(dict.fromkeys(tops))
