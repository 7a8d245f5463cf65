"""Kiro, from its documentation."""

from typing import ClassVar

from ritualkit.vendors import events
from ritualkit.vendors.base import Answer, Hook, Reader, Vendor, Wiring


class Kiro(Vendor):
    name = "kiro"
    title = "Kiro"
    markers = (".kiro",)
    skill_folders = (".kiro/skills",)

    hook_file = ".kiro/hooks/ritual.json"
    launcher = ".kiro/ritual"
    protected = (".kiro/hooks", ".kiro/hooks.json")
    hooks: ClassVar = {
        "SessionStart": Hook(events.START),
        "UserPromptSubmit": Hook(events.PROMPT),
        "PreToolUse": Hook(events.BEFORE_SHELL, "shell"),
        "PostToolUse": Hook(events.AFTER_TOOL, "shell|write"),
        "Stop": Hook(events.STOP),
    }
    refuses_by_status = True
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
