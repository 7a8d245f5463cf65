"""Claude Code."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from ritualkit import vendors
from ritualkit.vendors import events, instructions, payloads
from ritualkit.vendors.base import Reader, Vendor, Wiring
from ritualkit.vendors.payloads import Payload


class Claude(Vendor):
    name = "claude"
    title = "Claude Code"
    markers = (".claude",)
    skill_folders = (".claude/skills",)
    command_files = (".claude/commands/{}.md",)

    hook_file = ".claude/settings.json"
    hooks: ClassVar = {
        "SessionStart": events.START,
        "UserPromptSubmit": events.PROMPT,
        "UserPromptExpansion": events.COMMAND,
        "PreToolUse": events.BEFORE_SHELL,
        "PostToolUse": events.AFTER_TOOL,
        "PostToolUseFailure": events.AFTER_TOOL,
        "Stop": events.STOP,
    }
    edit_tools = ("Edit", "Write", "MultiEdit", "NotebookEdit")
    path_at = ("tool_input.file_path", "tool_input.notebook_path")
    output_at = ("tool_response.stdout", "error")
    notices = ("<task-notification>",)
    session_variable = "CLAUDE_CODE_SESSION_ID"
    hook_variable = "CLAUDE_PROJECT_DIR"

    def wiring(self, read: Reader) -> list[Wiring]:
        hooks = Wiring(self.hook_file, "vendors/claude/settings.json.j2", "settings")
        if instructions.imports("CLAUDE.md", read):
            return [hooks]
        if read("CLAUDE.md") and not instructions.is_link("CLAUDE.md", read):
            return [hooks, Wiring("CLAUDE.md", "vendors/claude/import.md.j2", "block")]
        return [hooks, Wiring(".claude/rules/ritual.md", "vendors/claude/rule.md.j2")]

    def caller(self, payload: Payload, environ: Mapping[str, str], read: Reader) -> Vendor | None:
        """Cursor, Copilot and VS Code run this file too. Only the last two stamp their payloads."""
        if "cursor_version" in payload or "conversation_id" in payload:
            cursor = vendors.get("cursor")
            return None if cursor.is_wired(read) else cursor
        if "COPILOT_PROJECT_DIR" in environ or "timestamp" in payload:
            copilot = vendors.get("copilot")
            return None if copilot.is_wired(read) else copilot.caller(payload, environ, read)
        return self

    def typed(self, kind: str, payload: Payload) -> tuple[str, str] | None:
        """A prompt that the model scheduled looks typed, but is never expanded.

        A personal or plugin command of the same name is not ours.
        """
        name = payloads.text(payload, "command_name")
        if kind != events.COMMAND or payload.get("command_source") != "projectSettings" or not name:
            return None
        return name, payloads.text(payload, "command_args").strip()


VENDOR = Claude()
