"""Claude Code. Folder trust is no obstacle: its UI does not start without, and `-p` needs none."""

import os
from collections.abc import Iterator

from ritualkit.vendors.trust import syntax
from ritualkit.vendors.trust.base import Machine, Obstacle, is_on, switched_off, unset

PROGRAM = "claude"
_POLICIES = (
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
    r"C:\Program Files\ClaudeCode\managed-settings.json",
)


def was_used(machine: Machine) -> bool:
    return os.path.isdir(_folder(machine))


def obstacles(machine: Machine) -> Iterator[Obstacle]:
    yield from syntax.obstacles(machine, machine.in_root(".claude/settings.json"), syntax.BOM)
    for variable in ("CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"):
        if is_on(machine.env.get(variable)):
            yield unset(variable)
    for key in ("disableAllHooks", "allowManagedHooksOnly"):
        value, where = machine.last_setting(_POLICIES, key)
        if value is True:
            yield Obstacle(f"`{key}` in {where} switches its hooks off", "Ask your administrator.")
    # The repository's files cannot switch on what the user has switched off.
    user = [os.path.join(_folder(machine), "settings.json")]
    project = [machine.in_root(f".claude/{name}.json") for name in ("settings", "settings.local")]
    for paths in (user, project):
        value, where = machine.last_setting(paths, "disableAllHooks")
        if value is True:
            yield switched_off("disableAllHooks", where)


def _folder(machine: Machine) -> str:
    return machine.folder("CLAUDE_CONFIG_DIR", ".claude")
