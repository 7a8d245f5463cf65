"""Switches the kit on in one clone: a private copy, the git hooks and the merge driver.

Git runs only that copy, so checking out a stranger's branch runs none of its code. Everything here
uses the standard library alone, and no network.
"""

from __future__ import annotations

import contextlib
import os
import sys

from ritualkit.core import kit, text
from ritualkit.core.errors import RitualError
from ritualkit.core.git import KIT_FOLDER, Repo
from ritualkit.install import (
    agent_memory,
    apply,
    git_settings,
    hook_scripts,
    hooks_path,
    ignores,
    manifest,
    settings_merge,
    shims,
)
from ritualkit.install.git_settings import Settings
from ritualkit.install.manifest import Manifest
from ritualkit.install.plan import Entry, Plan

# Whatever goes wrong with ours, git's own merge takes over, and no side is dropped unseen.
_DRIVER = (
    'sh "$(git rev-parse --git-common-dir)/ritual/kit/scripts/ritual" merge-memory %O %A %B'
    " || { [ $? = 1 ] && tr -d '\\000' <%A | grep -q '^<<<<<<<' && exit 1;"
    " git merge-file -L ours -L base -L theirs %A %O %B; }"
)
_REMEDY = f"Run `sh {hook_scripts.INIT}`."


def copy_folder(repo: Repo) -> str:
    return os.path.join(repo.shared_dir, "kit")


def refresh(repo: Repo) -> list[str]:
    """Bring this clone's activation up to date. Gives the paths and settings that changed."""
    with apply.exclusive(repo):
        plan = Plan(repo)
        settings = prepare(plan, manifest.require(plan))
        changed = [*plan.changes(), *(key for _, key in settings)]
        apply.apply(plan, lambda: git_settings.make(repo, settings))
    return changed


def problems(repo: Repo) -> list[str]:
    """Why the git hooks would not fire, or would run another kit, each with its remedy."""
    if not os.path.isdir(copy_folder(repo)):
        return [f"The git hooks are not active in this clone. {_REMEDY}"]
    copy, hooks, found = Plan(repo), Plan(repo), []
    stored = manifest.require(copy)
    _copy_kit(copy, stored)
    if copy.changes():
        found.append(f"The git hooks run an older or other copy of {KIT_FOLDER}/. {_REMEDY}")
    settings = git_settings.differing(repo, hooks_path.install(hooks, []))
    if settings or any(
        shims.is_shim(hooks, path) or path.endswith(hooks_path.TARGET) for path in hooks.changes()
    ):
        found.append(f"The git hooks have been displaced, changed or made unrunnable. {_REMEDY}")
    if git_settings.differing(repo, _merge_driver(repo)):
        found.append(f"The merge driver for memory is not set up. {_REMEDY}")
    return found


def prepare(plan: Plan, stored: Manifest) -> Settings:
    """Plan the files, and give the git settings that must be made after them."""
    folder = copy_folder(plan.repo)
    _copy_kit(plan, stored)
    # For the launcher. A virtual environment comes and goes; the Python behind it stays.
    python = os.fsencode(os.path.realpath(sys.executable))
    plan.write(os.path.join(folder, "interpreter"), python + b"\n")
    agent_memory.retire_adapters(plan, stored, tracked_too=False)
    adopted = agent_memory.adopt_hooks(plan, stored, os.path.join(folder, "adopted"))
    _restore_ignored(plan, stored)
    wanted = hooks_path.install(plan, adopted) | _merge_driver(plan.repo)
    return git_settings.differing(plan.repo, wanted)


def prepare_removal(plan: Plan) -> Settings:
    wanted = hooks_path.uninstall(plan) | dict.fromkeys(_merge_driver(plan.repo))
    return git_settings.differing(plan.repo, wanted)


def _merge_driver(repo: Repo) -> Settings:
    file = git_settings.shared_file(repo)
    return {(file, "merge.ritual.name"): "Ritual memory", (file, "merge.ritual.driver"): _DRIVER}


def _restore_ignored(plan: Plan, stored: Manifest) -> None:
    """Adapters and clients' settings that the team keeps out of git reach a clone only this way."""
    lacking = {}
    for path, record in stored.files.items():
        # A person's unusable file must not keep the git hooks off. Doctor names it.
        with contextlib.suppress(RitualError):
            if "text" in record and plan.entry(path) is None:
                lacking[path] = record["text"].encode()
            elif record["kind"] == "settings":
                source = plan.read(path) or text.Text("{}\n")
                if not kit.is_hook_command(source.raw):
                    lacking[path] = source.encode(settings_merge.replay(path, source.raw, record))
    real = {os.path.relpath(plan.real(path), plan.repo.root): path for path in lacking}
    for path in ignores.ignored(plan.repo, real) if real else ():
        plan.write(path, lacking[real[path]])


def _copy_kit(plan: Plan, stored: Manifest) -> None:
    folder = copy_folder(plan.repo)
    # A pytest that is set to enter `.git` would fail on a second `ritualkit.conftest`. It does
    # pass over what looks like a virtual environment.
    copies = {"pyvenv.cfg": b""}
    for name in (name for name in stored.kit if not name.endswith("conftest.py")):
        entry = plan.entry(f"{KIT_FOLDER}/{name}")
        if entry is None:
            raise RitualError(
                f"{KIT_FOLDER}/{name} is missing. Restore it with `git checkout -- {KIT_FOLDER}`."
            )
        copies[name] = entry.data
    for name in set(plan.walk(folder)) - {*copies, "interpreter"}:
        if "__pycache__" not in name and not name.startswith("adopted/"):
            plan.put(f"{folder}/{name}", None)
    for name, data in copies.items():
        plan.put(f"{folder}/{name}", Entry(data))
