"""Codex."""

from __future__ import annotations

from typing import ClassVar

from ritualkit.vendors import events
from ritualkit.vendors.base import Reader, Vendor, Wiring


class Codex(Vendor):
    name = "codex"
    title = "Codex"
    markers = (".codex",)
    skill_folders = (".agents/skills", ".codex/skills")
    command_prefix = "$"
    user_steps = ("Start `codex` here once, and trust the folder and its hooks when it asks.",)

    hook_file = ".codex/hooks.json"
    hooks: ClassVar = {
        "SessionStart": events.START,
        "UserPromptSubmit": events.PROMPT,
        "PreToolUse": events.BEFORE_SHELL,
        "PostToolUse": events.AFTER_TOOL,
        "Stop": events.STOP,
    }
    edit_tools = ("apply_patch",)
    path_at = ("tool_input.command",)
    session_variable = "CODEX_SESSION_ID"

    def wiring(self, read: Reader) -> list[Wiring]:
        return [
            Wiring(self.hook_file, "vendors/codex/hooks.json.j2", "settings"),
            Wiring(".codex/rules/ritual.rules", "vendors/codex/ritual.rules.j2"),
        ]

    def shell(self, tool: str) -> str:
        """Its tool is called Bash on Windows too."""
        return super().shell("")


VENDOR = Codex()
