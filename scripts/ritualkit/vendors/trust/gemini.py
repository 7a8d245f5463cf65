"""Gemini CLI."""

import os
from collections.abc import Iterator

from ritualkit import vendors
from ritualkit.core import files
from ritualkit.vendors.trust import base, syntax
from ritualkit.vendors.trust.base import Machine, Obstacle

PROGRAM = "gemini"
_POLICIES = (
    "/etc/gemini-cli/settings.json",
    "/Library/Application Support/GeminiCli/settings.json",
)


def was_used(machine: Machine) -> bool:
    """Other Google tools make the folder too, but not these files."""
    return any(map(os.path.exists, (_own(machine, "settings.json"), _trust_file(machine))))


def obstacles(machine: Machine) -> Iterator[Obstacle]:
    user, project = _own(machine, "settings.json"), machine.in_root(vendors.get("gemini").hook_file)
    yield from syntax.obstacles(machine, project, syntax.COMMENT)
    policy = machine.env.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
    policies = (policy,) if policy else _POLICIES
    value, where = machine.last_setting((user, project, *policies), "hooksConfig", "enabled")
    if value is False:
        yield base.switched_off("hooksConfig.enabled: false", where)
    hooks = list(base.our_hooks(machine.load(project)))
    for path in (user, project, *policies):
        disabled = base.array(machine.setting(path, "hooksConfig", "disabled"))
        off = [
            h.event for h in hooks if (h.handler.get("name") or h.handler["command"]) in disabled
        ]
        if off:
            yield Obstacle(
                f"`hooksConfig.disabled` in {machine.shown(path)} switches these hooks off: "
                f"{', '.join(off)}",
                "Take them off that list.",
            )
    asks, _ = machine.last_setting((user, *policies), "security", "folderTrust", "enabled")
    yield from _trust_obstacles(machine, asks is not False)


def _trust_obstacles(machine: Machine, asks: bool) -> Iterator[Obstacle]:
    chosen = machine.env.get("GEMINI_CLI_TRUST_WORKSPACE")
    if machine.env.get("GEMINI_RESTRICTED_MODE") == "true":
        yield base.unset("GEMINI_RESTRICTED_MODE")
    elif chosen == "false":
        yield base.unset("GEMINI_CLI_TRUST_WORKSPACE=false")
    elif asks and chosen != "true":
        level = _trust_level(machine)
        if level == "DO_NOT_TRUST":
            yield base.distrusted(machine.shown(_trust_file(machine)))
        elif level not in ("TRUST_FOLDER", "TRUST_PARENT"):
            yield base.untrusted(PROGRAM)


def _trust_level(machine: Machine) -> object:
    """Of the rules that cover the root, the one with the longest path counts."""
    rules = machine.load(_trust_file(machine))
    for path in sorted(rules, key=len, reverse=True):
        covered = os.path.dirname(path) if rules[path] == "TRUST_PARENT" else path
        if files.is_inside(covered, machine.root):
            return rules[path]
    return None


def _trust_file(machine: Machine) -> str:
    chosen = machine.env.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    return chosen or _own(machine, "trustedFolders.json")


def _own(machine: Machine, name: str) -> str:
    return os.path.join(machine.folder("GEMINI_CLI_HOME"), ".gemini", name)
