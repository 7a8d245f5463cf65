"""Switches the kit on in one clone: a private copy, the git hooks and the merge driver.

Git runs only that copy, so checking out a stranger's branch runs none of its code. Everything here
uses the standard library alone, and no network.
"""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from ritualkit.core.errors import RitualError
from ritualkit.core.git import KIT_FOLDER
from ritualkit.install import agent_memory, apply, hook_scripts, manifest, shims
from ritualkit.install.plan import Entry, Plan

if TYPE_CHECKING:
    from ritualkit.core.git import Repo
    from ritualkit.install.manifest import Manifest
    from ritualkit.install.shims import Settings

# Whatever goes wrong with ours, git's own merge takes over, and no side is dropped unseen.
_DRIVER = (
    'sh "$(git rev-parse --git-common-dir)/ritual/kit/scripts/ritual" merge-memory %O %A %B'
    " || { [ $? = 1 ] && tr -d '\\000' <%A | grep -q '^<<<<<<<' && exit 1;"
    " git merge-file -L ours -L base -L theirs %A %O %B; }"
)
_REMEDY = f"Run `sh {hook_scripts.INIT}`."
require_manifest = manifest.require


def copy_folder(repo: Repo) -> str:
    return os.path.join(repo.shared_dir, "kit")


def refresh(repo: Repo) -> list[str]:
    """Bring this clone's activation up to date. Gives the paths and settings that changed."""
    with apply.exclusive(repo):
        plan = Plan(repo)
        settings = prepare(plan, manifest.require(plan))
        changed = [*plan.changes(), *settings]
        apply.apply(plan, lambda: configure(repo, settings))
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
    if _differing(repo, shims.install(hooks, [])) or any(
        after and not after.link for _, after in hooks.changes().values()
    ):
        found.append(f"Another tool has displaced the git hooks. {_REMEDY}")
    if _differing(repo, {"merge.ritual.driver": _DRIVER}):
        found.append(f"The merge driver for memory is not set up. {_REMEDY}")
    return found


def prepare(plan: Plan, stored: Manifest) -> Settings:
    """Plan the files, and give the git settings that `configure` must make after them."""
    folder = copy_folder(plan.repo)
    _copy_kit(plan, stored)
    # For the launcher. A virtual environment comes and goes; the Python behind it stays.
    python = os.fsencode(os.path.realpath(sys.executable))
    plan.write(os.path.join(folder, "interpreter"), python + b"\n")
    agent_memory.retire_adapters(plan, stored, tracked_too=False)
    adopted = agent_memory.adopt_hooks(plan, stored, os.path.join(folder, "adopted"))
    for path, record in stored.files.items():
        # Adapters that the team keeps out of git.
        if "text" in record and plan.entry(path) is None:
            plan.write(path, str(record["text"]).encode())
    wanted: Settings = {
        **shims.install(plan, adopted),
        "merge.ritual.name": "Ritual memory",
        "merge.ritual.driver": _DRIVER,
    }
    return _differing(plan.repo, wanted)


def prepare_removal(plan: Plan) -> Settings:
    wanted = {**shims.uninstall(plan), "merge.ritual.name": None, "merge.ritual.driver": None}
    return _differing(plan.repo, wanted)


def configure(repo: Repo, settings: Settings) -> None:
    """Make all the settings, or none."""
    before = _local_settings(repo) if settings else {}
    done = []
    try:
        for key, value in settings.items():
            _set(repo, key, value)
            done.append(key)
    except BaseException:
        for key in reversed(done):
            _set(repo, key, before.get(key))
        raise


def _set(repo: Repo, key: str, value: str | None) -> None:
    name = key.replace("hookspath", "hooksPath")
    repo.git("config", "--local", *(["--unset-all", name] if value is None else [name, value]))


def _local_settings(repo: Repo) -> dict[str, str]:
    return dict(line.partition("\n")[::2] for line in repo.names("config", "--local", "-z", "-l"))


def _differing(repo: Repo, wanted: Settings) -> Settings:
    present = _local_settings(repo)
    return {key: value for key, value in wanted.items() if present.get(key) != value}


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
