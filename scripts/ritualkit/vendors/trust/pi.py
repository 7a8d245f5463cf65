"""pi."""

import os
from collections.abc import Iterator
from fnmatch import fnmatch

from ritualkit import vendors
from ritualkit.core import files
from ritualkit.vendors.trust import base
from ritualkit.vendors.trust.base import Machine, Obstacle

PROGRAM = "pi"
_PROJECT_SETTINGS = ".pi/settings.json"


def was_used(machine: Machine) -> bool:
    return os.path.isdir(_folder(machine))


def obstacles(machine: Machine) -> Iterator[Obstacle]:
    rules = base.array(machine.setting(machine.in_root(_PROJECT_SETTINGS), "extensions"))
    if rule := _exclusion([str(rule) for rule in rules]):
        yield base.switched_off(rule, f"the `extensions` of {_PROJECT_SETTINGS}")
    store, settings = (os.path.join(_folder(machine), f"{n}.json") for n in ("trust", "settings"))
    saved = machine.load(store)
    covering = [p for p in saved if saved[p] is not None and files.is_inside(p, machine.root)]
    default = machine.setting(settings, "defaultProjectTrust")
    if covering:
        if not saved[max(covering, key=len)]:
            yield base.distrusted(machine.shown(store))
    elif default == "never":
        yield Obstacle(
            f"`defaultProjectTrust` in {machine.shown(settings)} keeps it from loading the "
            "extension",
            "Start `pi` in the repository's root, and run `/trust`.",
        )
    elif default != "always":
        yield base.untrusted(PROGRAM)


def _exclusion(rules: list[str]) -> str | None:
    """The rule that leaves our extension out: `-PATH`, or a `!PATTERN` that no `+PATH` undoes."""
    path = vendors.get("pi").hook_file.removeprefix(".pi/")
    for rule in rules:
        if rule in (f"-{path}", f"-./{path}"):
            return rule
        matches = any(fnmatch(name, rule[1:]) for name in (path, os.path.basename(path)))
        if rule.startswith("!") and matches and f"+{path}" not in rules:
            return rule
    return None


def _folder(machine: Machine) -> str:
    return machine.folder("PI_CODING_AGENT_DIR", ".pi", "agent")
