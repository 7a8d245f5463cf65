"""Hermes loads a project's plugin and skills only after steps in the user's own config."""

import os
import re
from collections.abc import Iterator
from string import Template

from ritualkit import vendors
from ritualkit.core import files
from ritualkit.vendors.trust import base
from ritualkit.vendors.trust.base import Machine, Obstacle

PROGRAM = "hermes"
_PLUGIN = "ritual"
_SWITCH = "HERMES_ENABLE_PROJECT_PLUGINS"


def was_used(machine: Machine) -> bool:
    return os.path.exists(os.path.join(_folder(machine), "config.yaml"))


def obstacles(machine: Machine) -> Iterator[Obstacle]:
    config = os.path.join(_folder(machine), "config.yaml")
    where = machine.shown(config)
    if _is_set(machine, "HERMES_SAFE_MODE"):
        yield base.unset("HERMES_SAFE_MODE")
    if not _is_set(machine, _SWITCH):
        yield Obstacle(
            "it loads no project's plugins", f"Set {_SWITCH}=1 in your environment.", pending=True
        )
    if _PLUGIN in base.array(machine.setting(config, "plugins", "disabled")):
        yield Obstacle(f"`plugins.disabled` in {where} lists `{_PLUGIN}`", "Take it off that list.")
    if _PLUGIN not in base.array(machine.setting(config, "plugins", "enabled")):
        remedy = f"In {where}, add `{_PLUGIN}` to `plugins.enabled`."
        yield Obstacle("the plugin is not enabled", remedy, pending=True)
    skills = vendors.get("hermes").skill_folders[0]
    if not _finds(machine, machine.setting(config, "skills", "external_dirs"), skills):
        remedy = f'In {where}, add "${{PWD}}/{skills}" to `skills.external_dirs`.'
        yield Obstacle("it does not find the skills", remedy, pending=True)


def _finds(machine: Machine, listed: object, skills: str) -> bool:
    variables = {**machine.env, "PWD": machine.root}
    for entry in [listed] if isinstance(listed, str) else base.array(listed):
        folder = os.path.expanduser(Template(str(entry)).safe_substitute(variables))
        if files.is_inside(os.path.join(_folder(machine), folder), machine.in_root(skills)):
            return True
    return False


def _is_set(machine: Machine, variable: str) -> bool:
    """Its `.env` file wins over the environment. No other line of that file is looked at."""
    lines = (files.read(os.path.join(_folder(machine), ".env")) or b"").decode("utf-8", "replace")
    values = re.findall(rf"(?m)^\s*(?:export\s+)?{variable}\s*=[ \t]*[\"']?(\w*)", lines)
    return base.is_on(values[-1] if values else machine.env.get(variable))


def _folder(machine: Machine) -> str:
    """That of the profile in use."""
    home = machine.folder("HERMES_HOME", ".hermes")
    profile = os.fsdecode(files.read(os.path.join(home, "active_profile")) or b"").strip()
    return home if profile in ("", "default") else os.path.join(home, "profiles", profile)
