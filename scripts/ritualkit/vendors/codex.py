"""Codex."""

import json
import os
import re
from collections.abc import Iterator
from typing import ClassVar

from ritualkit.vendors import commands, events, trust
from ritualkit.vendors.base import Answer, Hook, Reader, Vendor, Wiring
from ritualkit.vendors.trust import Machine, Obstacle

_DEFAULT_TIMEOUT = 600
_WITHOUT_MATCHER = ("UserPromptSubmit", "Stop")


class Codex(Vendor):
    name = "codex"
    title = "Codex"
    program = "codex"
    markers = (".codex",)
    skill_folders = (".agents/skills", ".codex/skills")
    command_prefix = "$"
    user_steps = ("Start `codex` here once, and trust the folder and its hooks when it asks.",)

    hook_file = ".codex/hooks.json"
    launcher = ".codex/ritual"
    launcher_template = "vendors/codex/launcher.sh.j2"
    has_sandbox = True
    protected = (".codex/hooks", ".codex/config.toml", ".codex/rules")
    hooks: ClassVar = {
        "SessionStart": Hook(events.START),
        "UserPromptSubmit": Hook(events.PROMPT),
        "PreToolUse": Hook(events.BEFORE_SHELL, "Bash"),
        "PostToolUse": Hook(events.AFTER_TOOL, "Bash|Edit|Write"),
        "Stop": Hook(events.STOP),
    }
    shows_notices = True
    edit_tools = ("apply_patch",)
    path_at = ("tool_input.command",)
    session_variable = "CODEX_SESSION_ID"

    def wiring(self, read: Reader) -> list[Wiring]:
        return [
            Wiring(self.hook_file, "vendors/codex/hooks.json.j2", "settings"),
            Wiring(".codex/rules/ritual.rules", "vendors/codex/ritual.rules.j2"),
        ]

    def windows_command(self, hook: str) -> str:
        """It starts the user's shell, which is PowerShell as a rule, or else cmd.exe."""
        return commands.also_for_cmd(self.launcher, f"codex {hook}")

    def shell(self, tool: str) -> str:
        """Its tool is called Bash on Windows too."""
        return super().shell("")

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        """Here `allow` only goes with a changed command, which still meets sandbox and rules."""
        if reply.kind != events.REWRITE:
            return super().answer(hook, reply)
        change = {"permissionDecision": "allow", "updatedInput": {"command": reply.text}}
        return Answer.of({"hookSpecificOutput": {"hookEventName": hook, **change}})

    def was_used(self, machine: Machine) -> bool:
        return os.path.isdir(os.path.dirname(_config(machine)))

    def obstacles(self, machine: Machine) -> Iterator[Obstacle]:
        """It wants trust for the folder, and again for each hook whenever that changes."""
        yield from trust.loose_json(machine, _hook_file(machine))
        config = _config(machine)
        for name in ("hooks", "codex_hooks"):
            layers = (config, machine.in_root(".codex/config.toml"))
            value, where = machine.last_setting(layers, "features", name)
            if value is False:
                yield trust.switched_off(f"features.{name} = false", where)
        projects = trust.table(machine.setting(config, "projects"))
        levels = {
            os.path.realpath(path): trust.at(p, "trust_level") for path, p in projects.items()
        }
        level = levels.get(machine.root) or levels.get(machine.main_root)
        if level == "trusted":
            yield from _hook_obstacles(machine)
        elif level:
            yield trust.distrusted(machine.shown(config))
        else:
            yield trust.untrusted("codex", "the folder and its hooks")


def fingerprint(hook: trust.Entry) -> str:
    """The `trusted_hash` that Codex stores: of the hook as canonical JSON, with its defaults."""
    import hashlib  # Slow to import, and no agent hook needs it.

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
    hooks = list(trust.our_hooks(machine.load(path)))
    if not hooks and machine.main_root != machine.root:
        yield Obstacle(
            f"in a linked work tree it reads only {path}, which has no hooks of Ritual's",
            "Check out a branch with the kit there.",
        )
    states = machine.setting(_config(machine), "hooks", "state")
    by_fault: dict[str, list[str]] = {}
    for hook in hooks:
        key = ":".join(map(str, (path, _snake_case(hook.event), *hook.place)))
        if fault := _fault(hook, trust.table(trust.at(states, key))):
            by_fault.setdefault(fault, []).append(hook.event)
    for fault, names in by_fault.items():
        yield Obstacle(
            f"it skips the hooks that {fault}: {', '.join(names)}",
            "Start `codex` here, and review them with `/hooks`.",
        )


def _fault(hook: trust.Entry, state: dict[str, object]) -> str | None:
    if state.get("enabled") is False:
        return "you switched off"
    if "trusted_hash" not in state:
        return "you have not trusted yet"
    return None if state["trusted_hash"] == fingerprint(hook) else "changed since you trusted them"


def _snake_case(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()


def _hook_file(machine: Machine) -> str:
    """In a linked work tree, Codex runs the hooks of the first one."""
    return os.path.join(machine.main_root, *VENDOR.hook_file.split("/"))


def _config(machine: Machine) -> str:
    return os.path.join(machine.folder("CODEX_HOME", ".codex"), "config.toml")


VENDOR = Codex()
