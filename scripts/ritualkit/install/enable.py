"""Plans `init` and `uninstall`."""

from __future__ import annotations

import os
import shutil
from typing import NamedTuple

from ritualkit import vendors
from ritualkit.core import config, files, location, sparse
from ritualkit.core.errors import RitualError
from ritualkit.core.git import KIT_FOLDER, Repo
from ritualkit.core.settings import SETTINGS
from ritualkit.install import (
    activation,
    adapters,
    agent_memory,
    ci,
    kit_copy,
    manifest,
    old_encodings,
    ownership,
    seeds,
    sync,
)
from ritualkit.install.git_settings import Settings
from ritualkit.install.manifest import Manifest
from ritualkit.install.plan import Plan


class Planned(NamedTuple):
    """`was` is the kit's version before, and empty if there was none."""

    plan: Plan
    git_settings: Settings
    manifest: Manifest
    was: str


def plan_init(
    repo: Repo, chosen_vendors: list[str] | None, guard: str | None, *, force: bool = False
) -> Planned:
    sparse.require(repo, KIT_FOLDER, config.FILE, location.memory_folder(repo.root))
    plan = Plan(repo)
    stored = _stored(plan) or _first_manifest(plan)
    was = stored.version
    if chosen_vendors is None and plan.entry(config.FILE) is None:
        chosen_vendors = _vendors_in_use(plan)
    if was and not stored.digest:
        old_encodings.convert(plan)
    kit_copy.install(plan, stored, force=force)
    flags: dict[str, object] = {"vendors": chosen_vendors, "guard.profile": guard}
    seeds.write_settings(plan, stored, {k: v for k, v in flags.items() if v is not None})
    if sync.settings(plan).flag("memory.enabled"):
        seeds.write_memory(plan, stored)
    agent_memory.retire(plan, stored)
    stored.ci = ci.detect(plan, stored.ci)
    stored.trunk = ci.default_branch(repo, stored.trunk)
    sync.prepare(plan, stored)
    return Planned(plan, activation.prepare(plan, stored), stored, was)


def plan_uninstall(repo: Repo) -> Planned:
    """Where a teammate has uninstalled already, only this clone's activation is left to remove."""
    plan = Plan(repo)
    sparse.require(repo, KIT_FOLDER)
    stored = _stored(plan) or Manifest({})
    sparse.require(repo, *stored.files)
    if stored.version:
        for path in set(adapters.strays(plan)) - set(stored.files):
            plan.put(path, None)
        ownership.reconcile(plan, stored, [])
        agent_memory.restore(plan)
        seeds.remove(plan, stored)
        kit_copy.remove(plan, stored)
    elif _has_block(plan):
        plan.note(f"{manifest.PATH} is lost. To remove the rest, run `init` and then `uninstall`.")
    return Planned(plan, activation.prepare_removal(plan), stored, stored.version)


def remove_state(repo: Repo) -> None:
    """Checkpoints are kept elsewhere, and stay."""
    worktrees = os.path.join(repo.common_dir, "worktrees")
    others = [os.path.join(worktrees, name, "ritual") for name in files.listing(worktrees)]
    for folder in (repo.shared_dir, *others):
        shutil.rmtree(folder, ignore_errors=True)


def _stored(plan: Plan) -> Manifest | None:
    """Someone who deletes `.ritual/` by hand leaves the rest of ours behind."""
    return manifest.load(plan) or (manifest.last_committed(plan.repo) if _has_block(plan) else None)


def _has_block(plan: Plan) -> bool:
    return any(ownership.has_block(plan, path) for path in ("AGENTS.md", ".gitattributes"))


def _first_manifest(plan: Plan) -> Manifest:
    names = [name for name in plan.walk(KIT_FOLDER) if "__pycache__" not in name]
    if names and "scripts/ritual" not in names and not names[0].startswith("retired/"):
        raise RitualError(f"{KIT_FOLDER}/ holds files that are not Ritual's. Rename that folder.")
    return Manifest({})


def _vendors_in_use(plan: Plan) -> list[str]:
    default = SETTINGS["vendors"].default
    assert isinstance(default, list)
    return [
        name
        for name in vendors.NAMES
        if name in default
        or any(os.path.lexists(plan.repo.path(m)) for m in vendors.get(name).markers)
    ]
