"""Enable a repository, or upgrade its kit. Asks nothing, and changes everything or nothing."""

import argparse
import os

from ritualkit import __version__, vendors
from ritualkit.cli import changes
from ritualkit.core import config, git, kit
from ritualkit.core.errors import RitualError
from ritualkit.core.words import count
from ritualkit.install import activation, agent_memory, apply, ci, enable, kit_copy, sync
from ritualkit.install.doctor import memory as memory_check


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", help="a git repository (default: this one)")
    parser.add_argument(
        "--vendors",
        metavar="a,b|all",
        help=f"from {', '.join(vendors.NAMES)} (default: the first three, and those in use here)",
    )
    parser.add_argument(
        "--guard",
        choices=["safe", "strict", "off"],
        help="safe (default) stops git commands that lose work; strict, all that change anything",
    )
    parser.add_argument("--force", action="store_true", help="replace a newer kit with this one")
    parser.add_argument("--dry-run", action="store_true", help="list the changes, and make none")


def run(args: argparse.Namespace) -> int:
    repo = _repository(args.path)
    chosen = _vendors(args.vendors)
    with apply.exclusive(repo, resume=not args.dry_run):
        planned = enable.plan_init(repo, chosen, args.guard, force=args.force)
        plan = planned.plan
        changed = plan.changed_in_tree()
        activated = len(plan.changes()) > len(changed) or planned.git_settings
        if not args.dry_run:
            activation.carry_out(plan, planned.git_settings)
    if args.dry_run:
        changes.print_preview(changed)
    elif changed:
        _report(planned, changed)
    else:
        state = "is up to date, and now active" if activated else "is up to date"
        print(f"Ritual {__version__} {state} in {repo.root}.")
    for _, advice in memory_check.check(repo):
        print(f"  Note: {advice}")
    changes.print_notes(plan)
    changes.mention_opt_out(repo)
    return 0


def _repository(path: str) -> git.Repo:
    """In a home folder kept in git, the clients' settings are the person's, for every project."""
    repo, asked = git.require(path), os.path.realpath(path)
    if repo.root == os.path.realpath(os.path.expanduser("~")) != asked and not repo.has_kit:
        raise RitualError(
            f"{asked} is in no git repository but your home folder's. Run `git init` there."
        )
    return repo


def _vendors(flag: str | None) -> list[str] | None:
    if flag is None:
        return None
    names = flag.lower().replace(",", " ").split()
    if not names:
        raise RitualError(
            f"--vendors is empty. Give `all`, or some of: {', '.join(vendors.NAMES)}."
        )
    named = sync.clients([name for name in names if name != "all"], "--vendors")
    return list(vendors.NAMES) if "all" in names else [client.name for client in named]


def _what_happened(was: str) -> str:
    if was in ("", __version__):
        return f"{'Updated' if was else 'Enabled'} Ritual {__version__}"
    is_older = kit_copy.version_numbers(was) < kit_copy.version_numbers(__version__)
    return f"{'Upgraded' if is_older else 'Downgraded'} Ritual from {was} to {__version__}"


def _report(planned: enable.Planned, changed: dict[str, str]) -> None:
    plan, was = planned.plan, planned.was
    settings = sync.settings(plan)
    clients = sync.clients(settings.strings("vendors"))
    print(f"{_what_happened(was)} in {plan.repo.root}.")
    print(f"  Agents: {', '.join(client.title for client in clients) or 'none'}")
    print(
        f"  Git hooks: active. Guard: {settings.choice('guard.profile')}. Settings: {config.FILE}"
    )
    if not was and settings.flag("memory.enabled"):
        is_new = "memory/continuity.md" in changed
        print(f"  Memory: {'new, in memory/' if is_new else 'your memory/, as it is'}")
    if retired := [path for path in agent_memory.retired(planned.manifest) if path in changed]:
        print(f"  agent-memory: {count(len(retired), 'file')} set aside until uninstall")
    for client in clients:
        if not was or config.FILE in changed:
            for step in client.user_steps:
                print(f"  {client.title}: {step}")
    if changed.get(ci.AZURE) == "add":
        print(f"  Azure DevOps runs {ci.AZURE} once you add it as a pipeline.")
    changes.print_commit_hint(plan, changed, "update Ritual" if was else "enable Ritual")
    if not was:
        print(f"`{kit.COMMAND} doctor` checks the set-up; `uninstall` undoes it.")
