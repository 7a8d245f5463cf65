"""Files that init writes once, and that are the user's from then on."""

from __future__ import annotations

import json
import os
import re

from ritualkit.core import clock, config, kit
from ritualkit.core.errors import RitualError
from ritualkit.core.text import Text
from ritualkit.install.manifest import Manifest, digest
from ritualkit.install.plan import Plan
from ritualkit.install.rendering import render
from ritualkit.memory.reading import store

_MEMORY = "memory"


def write_settings(plan: Plan, stored: Manifest, values: dict[str, object]) -> None:
    """A new `ritual.toml`, or the user's with just `values` changed."""
    source = plan.read(config.FILE)
    is_ours = source is None or _is_untouched(plan, stored, config.FILE)
    if source is None:
        plan.write(config.FILE, render("ritual.toml.j2").encode())
    for key, value in values.items():
        source = plan.read(config.FILE)
        assert source is not None
        plan.write(config.FILE, source.encode(_with_setting(source, key, value)))
    if is_ours:
        stored.files[config.FILE] = {"kind": "seed", "digest": _digest(plan, config.FILE)}


def write_memory(plan: Plan, stored: Manifest) -> None:
    if store.has_memory(plan.repo.root):
        return
    project = " ".join(os.path.basename(_main_tree(plan)).split()) or "project"
    for template in kit.names(f"templates/{_MEMORY}"):
        path = f"{_MEMORY}/{template.removesuffix('.j2')}"
        if plan.entry(path) is None:
            content = render(
                f"{_MEMORY}/{template}", project=project, today=clock.date(clock.now())
            )
            plan.write(path, content.encode("utf-8", "replace"))
            stored.files[path] = {"kind": "seed", "digest": _digest(plan, path)}
    # Files that were in a folder of that name already do not show that the memory was used.
    others = [name for name in _memory_files(plan) if name not in stored.files]
    if others:
        stored.files[f"{_MEMORY}/continuity.md"]["others"] = len(others)


def remove(plan: Plan, stored: Manifest) -> None:
    """Those that nobody has changed; and of the memory, all or none."""
    if _is_untouched(plan, stored, config.FILE):
        plan.put(config.FILE, None)
    elif plan.entry(config.FILE):
        plan.note(f"Kept {config.FILE}, which holds your settings.")
    seeds = [path for path in stored.of_kind("seed") if path.startswith(f"{_MEMORY}/")]
    others = [name for name in _memory_files(plan) if name not in seeds]
    others_before = stored.files.get(f"{_MEMORY}/continuity.md", {}).get("others", 0)
    present = [path for path in seeds if os.path.lexists(plan.repo.path(path))]
    if len(others) <= others_before and all(_is_untouched(plan, stored, p) for p in present):
        for path in present:
            plan.put(path, None)
    elif os.path.exists(plan.repo.path(_MEMORY, "continuity.md")):
        plan.note(f"Kept {_MEMORY}/, which holds your logs and facts.")


def _main_tree(plan: Plan) -> str:
    """A linked worktree's folder is named after a task, not after the project."""
    parent, name = os.path.split(plan.repo.common_dir)
    return parent if name == ".git" else plan.repo.root


def _memory_files(plan: Plan) -> list[str]:
    names = plan.walk(os.path.realpath(plan.repo.path(_MEMORY)))
    return [f"{_MEMORY}/{n}" for n in names if not n.endswith((".pyc", ".DS_Store"))]


def _digest(plan: Plan, path: str) -> str:
    entry = plan.entry(path)
    return digest(entry.data) if entry else ""


def _is_untouched(plan: Plan, stored: Manifest, path: str) -> bool:
    return bool(stored.files.get(path, {}).get("digest") == _digest(plan, path))


def _with_setting(source: Text, key: str, value: object) -> str:
    """Each plausible edit is tried, and kept only if it changes that setting and no other."""
    before = config.parse(source.plain)
    if before.get(key) == value:
        return source.raw
    table, _, name = key.rpartition(".")
    raw, newline, literal = source.raw, source.newline, json.dumps(value)
    line = f"{name} = {literal}{newline}"
    assignment = rf"""\b{name}["']?\s*=\s*(\[[^\]]*\]|"[^"]*"|'[^']*')"""
    edits = [raw[: m.start(1)] + literal + raw[m.end(1) :] for m in re.finditer(assignment, raw)]
    headers = re.finditer(rf"\[\s*{table}\s*\].*\n", raw)
    edits += [raw[: m.end()] + line + raw[m.end() :] for m in headers]
    edits += [line + raw, f"{raw}{newline}[{table}]{newline}{line}"]
    for edit in edits:
        try:
            if config.parse(edit) == before | {key: value}:
                return edit
        except RitualError:
            continue
    raise RitualError(f"{config.FILE}: cannot set `{key}` safely. Set it to {literal} by hand.")
