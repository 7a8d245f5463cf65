"""The copy of the kit in `.ritual/`."""

from __future__ import annotations

import os
import re

from ritualkit import __version__
from ritualkit.core import files, kit
from ritualkit.core.errors import RitualError
from ritualkit.core.git import KIT_FOLDER
from ritualkit.install.manifest import Manifest
from ritualkit.install.plan import Plan

_SINGLE_FILES = (
    "LICENSE",
    "scripts/requirements.txt",
    "scripts/ritual",
    "scripts/sync-adapters",
    "scripts/memory-lint",
)
_FOLDERS = (".githooks", "skills", "templates")
# Files that keep the host's tools out. They have other names here, where they must not apply.
_SHIELDS = {
    ".gitignore": "gitignore",
    "ruff.toml": "ruff",
    "README.md": "readme",
    "scripts/ritualkit/conftest.py": "conftest",
}


def install(plan: Plan, stored: Manifest) -> None:
    if _numbers(stored.version) > _numbers(__version__):
        raise RitualError(
            f"{KIT_FOLDER}/ holds Ritual {stored.version}, which is newer than this one "
            f"({__version__}). Run `{kit.COMMAND} init`, or update your copy of the kit."
        )
    sources = _sources()
    for name in set(stored.kit) - set(sources):
        plan.put(f"{KIT_FOLDER}/{name}", None)
    for name, source in sources.items():
        data = (files.read(source) or b"").replace(b"\r\n", b"\n")
        plan.write(f"{KIT_FOLDER}/{name}", data, executable=data.startswith(b"#!"))
    stored.version, stored.kit = __version__, sorted(sources)


def remove(plan: Plan, stored: Manifest) -> None:
    caches = [name for name in plan.walk(KIT_FOLDER) if "__pycache__/" in name]
    for name in (*caches, *stored.kit, "manifest.json"):
        plan.put(f"{KIT_FOLDER}/{name}", None)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def _sources() -> dict[str, str]:
    """Each file of the running kit, by its name within `.ritual/`."""
    found = {name: kit.path(name) for name in _SINGLE_FILES}
    trees = {**{name: kit.path(name) for name in _FOLDERS}, "scripts/ritualkit": kit.PACKAGE}
    for name, tree in trees.items():
        for parent, folders, names in os.walk(tree):
            folders[:] = [f for f in folders if f not in ("__pycache__", "_kit") and f[0] != "."]
            for path in (os.path.join(parent, file) for file in names if file[0] != "."):
                found[f"{name}/{os.path.relpath(path, tree)}".replace(os.sep, "/")] = path
    shields = {name: kit.path("templates", "kit", f"{s}.txt") for name, s in _SHIELDS.items()}
    return found | shields
