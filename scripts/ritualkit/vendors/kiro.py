"""Kiro, from its documentation."""

from __future__ import annotations

from typing import ClassVar

from ritualkit.vendors import events
from ritualkit.vendors.base import Answer, Reader, Vendor, Wiring


class Kiro(Vendor):
    name = "kiro"
    title = "Kiro"
    markers = (".kiro",)
    skill_folders = (".kiro/skills",)

    hook_file = ".kiro/hooks/ritual.json"
    hooks: ClassVar = {
        "SessionStart": events.START,
        "UserPromptSubmit": events.PROMPT,
        "PreToolUse": events.BEFORE_SHELL,
        "PostToolUse": events.AFTER_TOOL,
        "Stop": events.STOP,
    }
    shell_tools = ("execute_bash", "shell", "execute_cmd", "execute_pwsh")
    edit_tools = ("fs_write", "write", "fs_append", "str_replace", "delete_file")
    workdir_at = ("tool_input.cwd", "tool_input.working_dir")

    def wiring(self, read: Reader) -> list[Wiring]:
        return [Wiring(self.hook_file, "vendors/kiro/hooks.json.j2")]

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        if reply.kind == events.DENY:
            return Answer(refusal=reply.text)
        return Answer(reply.text) if reply.kind == events.CONTEXT else super().answer(hook, reply)


VENDOR = Kiro()
