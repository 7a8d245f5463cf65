"""Codex wants trust for the folder, and again for each hook in the form that the user last saw."""

import hashlib
import json
import os
import re
from collections.abc import Iterator

from ritualkit import vendors
from ritualkit.vendors.trust import base, syntax
from ritualkit.vendors.trust.base import Hook, Machine, Obstacle

PROGRAM = "codex"
_DEFAULT_TIMEOUT = 600
_WITHOUT_MATCHER = ("UserPromptSubmit", "Stop")


def was_used(machine: Machine) -> bool:
    return os.path.isdir(os.path.dirname(_config(machine)))


def obstacles(machine: Machine) -> Iterator[Obstacle]:
    yield from syntax.obstacles(machine, _hook_file(machine))
    config = _config(machine)
    for name in ("hooks", "codex_hooks"):
        layers = (config, machine.in_root(".codex/config.toml"))
        value, where = machine.last_setting(layers, "features", name)
        if value is False:
            yield base.switched_off(f"features.{name} = false", where)
    projects = base.table(machine.setting(config, "projects"))
    levels = {os.path.realpath(path): base.at(p, "trust_level") for path, p in projects.items()}
    level = levels.get(machine.root) or levels.get(machine.main_root)
    if level == "trusted":
        yield from _hook_obstacles(machine)
    elif level:
        yield base.distrusted(machine.shown(config))
    else:
        yield base.untrusted(PROGRAM, "the folder and its hooks")


def fingerprint(hook: Hook) -> str:
    """The `trusted_hash` that Codex stores: of the hook as canonical JSON, with its defaults."""
    handler = {"async": False, "timeout": _DEFAULT_TIMEOUT, **hook.handler}
    if windows_command := handler.pop("commandWindows", None):
        handler["command"] = windows_command if os.name == "nt" else handler["command"]
    identity: dict[str, object] = {"event_name": _snake_case(hook.event), "hooks": [handler]}
    if hook.matcher is not None and hook.event not in _WITHOUT_MATCHER:
        identity["matcher"] = hook.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(canonical.encode("utf-8", "replace")).hexdigest()


def _hook_obstacles(machine: Machine) -> Iterator[Obstacle]:
    path = _hook_file(machine)
    hooks = list(base.our_hooks(machine.load(path)))
    if not hooks and machine.main_root != machine.root:
        yield Obstacle(
            f"in a linked work tree it reads only {path}, which has no hooks of Ritual's",
            "Check out a branch with the kit there.",
        )
    states = machine.setting(_config(machine), "hooks", "state")
    by_fault: dict[str, list[str]] = {}
    for hook in hooks:
        key = ":".join(map(str, (path, _snake_case(hook.event), *hook.place)))
        if fault := _fault(hook, base.table(base.at(states, key))):
            by_fault.setdefault(fault, []).append(hook.event)
    for fault, events in by_fault.items():
        yield Obstacle(
            f"it skips the hooks that {fault}: {', '.join(events)}",
            "Start `codex` here, and review them with `/hooks`.",
        )


def _fault(hook: Hook, state: dict[str, object]) -> str | None:
    if state.get("enabled") is False:
        return "you switched off"
    if "trusted_hash" not in state:
        return "you have not trusted yet"
    return None if state["trusted_hash"] == fingerprint(hook) else "changed since you trusted them"


def _snake_case(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()


def _hook_file(machine: Machine) -> str:
    """In a linked work tree, Codex runs the hooks of the first one."""
    return os.path.join(machine.main_root, *vendors.get("codex").hook_file.split("/"))


def _config(machine: Machine) -> str:
    return os.path.join(machine.folder("CODEX_HOME", ".codex"), "config.toml")
