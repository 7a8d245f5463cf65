"""Makes git call our hooks in this clone, with every hook that ran before still running.

- Where git uses its own hooks folder, shims go there, and chain to what they displaced.
- Where it uses a folder whose hooks call ours already, nothing is needed.
- Any other folder is not ours to write. Git is pointed at a folder of shims that chain to it.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ritualkit.core import files, kit
from ritualkit.install import hook_scripts
from ritualkit.install.hook_scripts import HOOKS
from ritualkit.install.ownership import SIGNATURE
from ritualkit.install.plan import Entry, on_disk

if TYPE_CHECKING:
    from ritualkit.core.git import Repo
    from ritualkit.install.plan import Plan

    # Git settings to make, in order. None unsets one.
    Settings = dict[str, str | None]

_DISPLACED = "hooks-before-ritual"
_OWN_FOLDER = "ritual-hooks"
_PREVIOUS = "ritual.previoushookspath"
_HOOKS_PATH = "core.hookspath"
# Forwarded even if absent today. The others run so often, or change so much by existing, that
# they are forwarded only once they are there.
_USUAL = (
    *("applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit"),
    *("prepare-commit-msg", "commit-msg", "post-commit", "pre-rebase", "post-checkout"),
    *("post-merge", "pre-push", "post-rewrite", "pre-auto-gc"),
)


def install(plan: Plan, adopted: list[str]) -> Settings:
    """`adopted` names further hooks that need a shim."""
    repo = plan.repo
    local, folder = _configured(repo)
    default = os.path.join(repo.common_dir, "hooks")
    ours = os.path.basename(local or "") == _OWN_FOLDER
    if not ours and folder and all(_is_joined(plan, folder, hook) for hook in HOOKS):
        return {}
    is_default = os.path.realpath(repo.path(folder or default)) == default
    if is_default and not ours:
        for hook in dict.fromkeys([*HOOKS, *adopted]):
            _chain(plan, default, hook)
        _link_neighbours(plan, default)
        return {}
    target = _forward(plan, folder or default)
    return {_HOOKS_PATH: target} if ours else {_PREVIOUS: local, _HOOKS_PATH: target}


def uninstall(plan: Plan) -> Settings:
    common = plan.repo.common_dir
    hooks, displaced = os.path.join(common, "hooks"), os.path.join(common, _DISPLACED)
    for name in files.listing(hooks):
        if _is_shim(plan, os.path.join(hooks, name)):
            saved = os.path.join(displaced, name.removesuffix(".legacy"))
            plan.put(os.path.join(hooks, name), None if _is_neighbour(saved) else on_disk(saved))
            plan.put(saved, None)
    for name in files.listing(displaced):
        if _is_neighbour(os.path.join(displaced, name)):
            plan.put(os.path.join(displaced, name), None)
    for name in files.listing(os.path.join(common, _OWN_FOLDER)):
        if name == "chained-to" or _is_shim(plan, os.path.join(common, _OWN_FOLDER, name)):
            plan.put(os.path.join(common, _OWN_FOLDER, name), None)
    if os.path.basename(_configured(plan.repo)[0] or "") != _OWN_FOLDER:
        return {_PREVIOUS: None}
    return {_HOOKS_PATH: plan.repo.ask("config", "--local", _PREVIOUS), _PREVIOUS: None}


def _configured(repo: Repo) -> tuple[str | None, str | None]:
    """This repository's own `core.hooksPath`, and where git would look without us."""
    listed = repo.ask("config", "-z", "--show-scope", "--get-all", _HOOKS_PATH) or ""
    fields = listed.split("\0")
    values = [pair for pair in zip(fields[::2], fields[1::2], strict=False) if pair[0] != "command"]
    local = next((value for scope, value in reversed(values) if scope == "local"), None)
    theirs = [value for _, value in values if os.path.basename(value) != _OWN_FOLDER]
    if os.path.basename(local or "") == _OWN_FOLDER:
        theirs += filter(None, [repo.ask("config", "--local", _PREVIOUS)])
    return local, os.path.expanduser(theirs[-1]) if theirs else None


def _is_joined(plan: Plan, folder: str, hook: str) -> bool:
    folder = os.path.realpath(plan.repo.path(folder))
    entry = plan.entry(os.path.join(folder, hook))
    if entry is None or entry.link or not (entry.mode or 0) & 0o100:
        return False
    if os.path.basename(folder) == "_":  # Husky's generated scripts call those one folder up.
        entry = plan.entry(os.path.join(os.path.dirname(folder), hook))
    return entry is not None and hook_scripts.calls_us(hook, entry.data)


def _shim() -> bytes:
    return (files.read(kit.path("templates", "hooks", "shim")) or b"").replace(b"\r\n", b"\n")


def _is_shim(plan: Plan, path: str) -> bool:
    entry = None if os.path.isdir(path) else plan.entry(path)
    return entry is not None and SIGNATURE.encode() in entry.data[:200]


def _chain(plan: Plan, hooks: str, hook: str) -> None:
    slot = os.path.join(hooks, hook)
    present = plan.entry(slot)
    # pre-commit keeps a place for another hook, and fails if it is itself called from there.
    if present and b"generated by pre-commit" in present.data and os.access(slot, os.X_OK):
        slot += ".legacy"
        present = plan.entry(slot)
    if present and not _is_shim(plan, slot):
        # Beside the hooks folder, under its own name: hooks go by `$0`, and links are relative.
        saved = os.path.join(plan.repo.common_dir, _DISPLACED, hook)
        older = None if _is_neighbour(saved) else plan.entry(saved)
        if older and older != present:
            plan.put(f"{saved}.replaced-{len(files.listing(os.path.dirname(saved)))}", older)
        plan.put(saved, present)
    plan.put(slot, Entry(_shim(), 0o755))


def _link_neighbours(plan: Plan, hooks: str) -> None:
    """A displaced hook may use files beside it, such as `husky.sh` or `pre-commit.d/`."""
    displaced = os.path.join(plan.repo.common_dir, _DISPLACED)
    if os.name == "nt" or not plan.walk(displaced):
        return
    for name in files.listing(hooks):
        link = os.path.join(displaced, name)
        is_ours = name.removesuffix(".legacy") in HOOKS or _is_shim(plan, os.path.join(hooks, name))
        if not is_ours and not name.endswith(".sample") and not os.path.lexists(link):
            plan.put(link, Entry(os.fsencode(f"../hooks/{name}"), link=True))


def _is_neighbour(path: str) -> bool:
    return os.path.islink(path) and os.readlink(path) == f"../hooks/{os.path.basename(path)}"


def _forward(plan: Plan, theirs: str) -> str:
    """A relative `theirs` stays relative: git takes it from the root of each work tree."""
    folder = os.path.join(plan.repo.common_dir, _OWN_FOLDER)
    present = [name for name in files.listing(plan.repo.path(theirs)) if "." not in name]
    runnable = [name for name in present if os.path.isfile(plan.repo.path(theirs, name))]
    plan.write(os.path.join(folder, "chained-to"), os.fsencode(theirs) + b"\n")
    for name in dict.fromkeys([*_USUAL, *(name for name in runnable if "-" in name)]):
        plan.put(os.path.join(folder, name), Entry(_shim(), 0o755))
    return folder
