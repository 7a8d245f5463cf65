"""Devin Desktop, formerly Windsurf, and Devin CLI, from their documentation."""

from collections.abc import Mapping
from typing import ClassVar

from ritualkit import vendors
from ritualkit.vendors import cascade, events
from ritualkit.vendors.base import Reader, Vendor, Wiring
from ritualkit.vendors.dialect import Answer, Hook
from ritualkit.vendors.payloads import Payload


class Devin(Vendor):
    name = "windsurf"
    title = "Devin (Windsurf)"
    markers = (".windsurf", ".devin", ".windsurfrules")
    skill_folders = (".agents/skills", ".devin/skills", ".windsurf/skills")
    rule_folders = (".windsurf/rules", ".devin/rules")

    private_hook_file = ".devin/config.local.json"
    hook_file = ".devin/hooks.v1.json"
    predecessor = cascade.VENDOR
    launcher = predecessor.launcher
    protected = (
        *(".devin/hooks", ".devin/config*.json", ".windsurf/hooks"),
        *(predecessor.hook_file, cascade.LEGACY_FILE),
    )
    hooks: ClassVar = {
        "SessionStart": Hook(events.START),
        "PostCompaction": Hook(events.NEW_CONTEXT),
        "UserPromptSubmit": Hook(events.PROMPT),
        "PreToolUse": Hook(events.BEFORE_SHELL, "^(exec|write_to_process)$"),
        "PostToolUse": Hook(
            events.AFTER_TOOL, "^(exec|read|edit|write|apply_patch|notebook_edit)$"
        ),
        "Stop": Hook(events.STOP),
    }
    borrowed_hooks = vendors.get("claude").hooks
    # Only Cascade needs that, but the two share the launcher.
    refuses_by_status = True
    shell_tools = ("exec",)
    input_tools = ("write_to_process",)
    edit_tools = ("edit", "write", "apply_patch", "notebook_edit")
    read_tools = ("read",)
    command_at = ("tool_input.command", "tool_input.text_input")
    path_at = ("tool_input.file_path", "tool_input.notebook_path")
    output_at = ("tool_response.output",)

    def wiring(self, read: Reader) -> list[Wiring]:
        own = Wiring(self.hook_file, "vendors/windsurf/hooks.v1.json.j2", "settings")
        return [own, *self.predecessor.wiring(read)]

    def caller(self, payload: Payload, environ: Mapping[str, str], read: Reader) -> Vendor | None:
        return self.predecessor if "trajectory_id" in payload or "tool_info" in payload else self

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        if reply.kind == events.DENY:
            return Answer.of({"decision": "block", "reason": reply.text})
        return super().answer(hook, reply)


VENDOR = Devin()
