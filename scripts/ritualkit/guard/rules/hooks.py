"""The ways to run git without its hooks."""

from __future__ import annotations

from collections.abc import Callable

from ritualkit.guard.rules.git_call import GitCall, is_false

# The subcommands that a hook can refuse.
CHECKED = frozenset(["commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert"])
# Where `core.hooksPath` may point, since the kit's hooks are there.
KIT_HOOKS = ".githooks"


def _is_true(value: str) -> bool:
    return not is_false(value)


# The variables by which a hook manager skips hooks, each with the values that do it.
VARIABLES: dict[str, Callable[[str], bool]] = {
    "HUSKY": lambda value: value == "0",
    "HUSKY_SKIP_HOOKS": _is_true,
    "SKIP": bool,
    "PREK_SKIP": bool,
    "LEFTHOOK": lambda value: value in ("0", "false"),
    "LEFTHOOK_EXCLUDE": bool,
    "OVERCOMMIT_DISABLE": _is_true,
    "SKIP_SIMPLE_GIT_HOOKS": _is_true,
    "RITUAL_MEMORY_ENABLED": lambda value: bool(value) and is_false(value),
    "RITUAL_MEMORY_SECRET_GUARD": lambda value: value.lower() == "advisory",
    "AGENT_MEMORY_SECRET_GUARD": lambda value: value.lower() == "advisory",
}


def skipped_by(call: GitCall) -> str:
    """What makes this call skip hooks; nothing if it does not."""
    if call.subcommand == "config":
        return "core.hooksPath" if _moves_hooks(call) else ""
    if call.subcommand not in CHECKED or call.options.has("dry-run"):
        return ""
    if call.options.has("no-verify"):
        return "--no-verify"
    if not _is_kit_folder(call.config.get("core.hookspath", KIT_HOOKS)):
        return "core.hooksPath"
    if is_false(call.config.get("ritual.enabled", "true")):
        return "ritual.enabled"
    return skipping_variable(call.environment)


def skipping_variable(environment: Callable[[str], str | None]) -> str:
    values = ((name, environment(name)) for name in VARIABLES)
    return next((f"{n}={value}" for n, value in values if value and VARIABLES[n](value)), "")


def setting(call: GitCall) -> tuple[str, str | None]:
    """The key that `git config` writes, in lower case, and its value; None where it is removed."""
    words = call.options.operands
    words = words[1:] if call.options.verb in ("set", "unset") else words
    removes = call.options.verb == "unset" or call.options.has("unset", "unset-all")
    return "".join(words[:1]).lower(), None if removes else "".join(words[1:2])


def _moves_hooks(call: GitCall) -> bool:
    options = call.options
    if options.has("remove-section") or options.verb == "remove-section":
        return options.operands[-1:] == ["core"]
    key, value = setting(call)
    return key == "core.hookspath" and not _is_kit_folder(value or "")


def _is_kit_folder(path: str) -> bool:
    return path.removeprefix("./").rstrip("/") == KIT_HOOKS
