"""Copilot CLI."""

import os
from collections.abc import Iterator

from ritualkit import vendors
from ritualkit.core import files
from ritualkit.vendors.trust import base, syntax
from ritualkit.vendors.trust.base import Machine, Obstacle

PROGRAM = "copilot"
# Against its help text, `disableAllHooks` in the user's own settings spares a repository's hooks.
_SETTINGS = (
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
)


def was_used(machine: Machine) -> bool:
    """VS Code makes the folder too, but not this file."""
    return os.path.exists(_config(machine))


def obstacles(machine: Machine) -> Iterator[Obstacle]:
    hook_file = vendors.get("copilot").hook_file
    yield from syntax.obstacles(machine, machine.in_root(hook_file))
    for paths in (_SETTINGS, [hook_file]):
        value, where = machine.last_setting(map(machine.in_root, paths), "disableAllHooks")
        if value is True:
            yield base.switched_off("disableAllHooks", where)
    trusted = any(
        files.is_inside(folder, root)
        for folder in base.array(machine.setting(_config(machine), "trustedFolders"))
        for root in (machine.root, machine.main_root)
        if isinstance(folder, str) and os.path.isabs(folder)
    )
    if not trusted and machine.env.get("COPILOT_ALLOW_ALL") != "true":
        yield base.untrusted(PROGRAM)


def _config(machine: Machine) -> str:
    return os.path.join(machine.folder("COPILOT_HOME", ".copilot"), "config.json")
