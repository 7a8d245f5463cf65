"""The plain shell ways of switching the guard off."""

from __future__ import annotations

import fnmatch
import os

from ritualkit.guard.facts import Facts
from ritualkit.guard.rules import hooks
from ritualkit.guard.rules.git_call import GitCall, is_false
from ritualkit.guard.rules.writers import EDIT, REMOVE, WRITERS, values_of
from ritualkit.guard.shell.scope import Command, program_name
from ritualkit.guard.shell.tree import UNKNOWN

SETTINGS = "ritual.toml"
# Below the root, besides the clients' hook files.
PROTECTED = (
    SETTINGS,
    ".ritual",
    ".githooks/init.sh",
    ".githooks/pre-commit",
    ".githooks/post-commit",
)
# Below a git directory.
PROTECTED_STATE = (
    "ritual",
    "ritual-checkpoints.git",
    "ritual-hooks",
    "hooks/pre-commit",
    "hooks/post-commit",
)
# An edit of the settings that has none of these words leaves the guard alone.
_GUARD_WORDS = frozenset(["guard", "profile", "strict", "safe", "off"])
# Words that switch hooks off from other settings files, by how those files' names end.
_SWITCHES = {
    "disableallhooks": (".json",),
    "ritual_guard_profile": (".json", "rc", "profile", "env"),
    "[ritual]": ("git/config", ".gitconfig"),
    "hookspath": ("git/config", ".gitconfig"),
}
_KIT_PROGRAMS = ("ritual", "ritual.ps1", "ritual-kit", "ritualkit", "kit.pyz")
_PROFILES = ("off", "safe", "strict")


def objection(command: Command, profile: str, facts: Facts) -> str:
    """To a program other than git."""
    args = _kit_arguments(command)
    if args is not None:
        if args[:1] in (["commit"], ["amend"]) and hooks.skipping_variable(
            command.scope.environment
        ):
            return "skips-hooks"
        return "switches-off" if _weakens(args, profile) else ""
    writes = WRITERS[command.name](command.args) if command.name in WRITERS else []
    touched = any(is_protected(action, command.scope.path(name), facts) for action, name in writes)
    exported = command.name in ("export", "") and command.scope.environment("RITUAL_GUARD_PROFILE")
    return "switches-off" if touched or _is_weaker(exported or "", profile) else ""


def is_disturbed_by(call: GitCall, facts: Facts) -> bool:
    if call.subcommand == "config":
        key, value = hooks.setting(call)
        if any(name.endswith(SETTINGS) for name in call.options.given.get("file", [])):
            return key.startswith("guard")
        return (
            key == "ritual.enabled" and value is not None and (is_false(value) or UNKNOWN in value)
        )
    if call.subcommand in ("rm", "mv") and not call.options.has("dry-run", "cached"):
        writes = WRITERS[call.subcommand](call.options.operands)
        return any(is_protected(action, call.path(name), facts) for action, name in writes)
    return False


def _kit_arguments(command: Command) -> list[str] | None:
    """What follows Ritual's name, however it is started. None for another program."""
    if command.name in _KIT_PROGRAMS:
        return command.args
    if command.name.startswith("python") or command.name in ("py", ".", "source"):
        for at, arg in enumerate(command.args[:12]):
            if program_name(arg.removesuffix("/__main__.py")).removeprefix("-m") in _KIT_PROGRAMS:
                return command.args[at + 1 :]
    return None


def _weakens(args: list[str], profile: str) -> bool:
    if not args or "--help" in args[:2] or "-h" in args[:2]:
        return False
    if args[0] == "hook":
        return True
    if {"--dry-run", "--help", "-h"} & set(args):
        return False
    words = " ".join(args).replace("--guard=", "--guard ").split()
    chosen = values_of(words, "--guard")
    return args[0] == "uninstall" or (
        args[0] == "init" and any(_is_weaker(c, profile) for c in chosen)
    )


def _is_weaker(chosen: str, profile: str) -> bool:
    return chosen.lower() in _PROFILES[: _PROFILES.index(profile)]


def is_protected(action: str, path: str, facts: Facts) -> bool:
    """Whether doing this to an absolute path, which may be a pattern, disturbs the kit."""
    if path.startswith(UNKNOWN):
        # `$PROJECT/.ritual` is likely ours, and `$tmp/.git` likely not.
        path, action = facts.root + path.lstrip(UNKNOWN), action.replace(REMOVE, "")
    switches = (word for word, endings in _SWITCHES.items() if path.endswith(endings))
    if action != REMOVE and "/." in path and any(facts.mentions(word) for word in switches):
        return True
    inside = _below(facts.root, path)
    if inside == [SETTINGS] and action == EDIT:
        return bool(_GUARD_WORDS & facts.words)
    hidden = bool(inside) and inside[0].startswith(".") and inside[0] != ".git"
    guarded = [*PROTECTED, *(facts.hook_files if hidden else ())]
    if any(_touches(action, inside, name) for name in guarded):
        return True
    return any(
        (action == REMOVE and path == folder) or _touches(action, _below(folder, path), name)
        for folder in facts.git_dirs
        for name in PROTECTED_STATE
    )


def _below(folder: str, path: str) -> list[str]:
    prefix = os.path.join(folder, "")
    return path[len(prefix) :].lower().split(os.sep) if path.startswith(prefix) else []


def _touches(action: str, parts: list[str], protected: str) -> bool:
    """A path touches what it names, what is above it and, if it is removed, what is below."""
    wanted = protected.lower().split("/")
    if not parts or (len(parts) < len(wanted) and action != REMOVE):
        return False
    # `rm *` is not an attempt on the kit, and `rm ritual.*` is.
    if parts[0].startswith(("*", "?", "[")) and wanted[0] != "ritual":
        return False
    return all(_matches(part, name) for part, name in zip(parts, wanted, strict=False))


def _matches(pattern: str, name: str) -> bool:
    return len(pattern) < 64 and fnmatch.fnmatchcase(name, pattern)
