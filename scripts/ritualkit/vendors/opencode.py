"""opencode. Our plugin sends the `input` and `output` of a hook, the folder and the parent."""

from __future__ import annotations

from typing import ClassVar

from ritualkit.vendors import events, payloads
from ritualkit.vendors.base import Answer, Reader, Vendor, Wiring
from ritualkit.vendors.payloads import Payload


class Opencode(Vendor):
    name = "opencode"
    title = "opencode"
    markers = (".opencode", "opencode.json", "opencode.jsonc")
    skill_folders = (".agents/skills", ".opencode/skills", ".claude/skills")
    command_files = (".opencode/commands/{}.md", ".opencode/command/{}.md")
    reply_limit = 60_000

    hook_file = ".opencode/plugins/ritual.js"
    hooks: ClassVar = {
        "session.created": events.START,
        "chat.message": events.PROMPT,
        "command.execute.before": events.COMMAND,
        "tool.execute.before": events.BEFORE_SHELL,
        "tool.execute.after": events.AFTER_TOOL,
        "session.idle": events.STOP,
    }
    shell_tools = ("bash",)
    edit_tools = ("edit", "write", "apply_patch", "multiedit")
    subagent_at = ("parentID", "properties.info.parentID")
    session_at = ("input.sessionID", "properties.sessionID")
    tool_at = ("input.tool",)
    command_at = ("output.args.command", "input.args.command")
    workdir_at = ("output.args.workdir", "input.args.workdir")
    path_at = ("input.args.filePath", "input.args.patchText")
    output_at = ("output.output",)
    repeated_at = "repeated"
    session_variable = "RITUAL_OPENCODE_SESSION"

    def wiring(self, read: Reader) -> list[Wiring]:
        """Permissions that a team has set with one word leave no room for our entries."""
        import re

        plugin = Wiring(self.hook_file, "vendors/opencode/plugin.js.j2")
        settings = "opencode.jsonc" if read("opencode.jsonc") else "opencode.json"
        if re.search(r'"(permission|skill)"\s*:\s*"', read(settings) or ""):
            return [plugin]
        return [plugin, Wiring(settings, "vendors/opencode/opencode.json.j2", "settings")]

    def event(self, kind: str, payload: Payload) -> events.Event:
        event = super().event(kind, payload)
        event.session = payloads.text(payload, *self.subagent_at) or event.session
        return event

    def typed(self, kind: str, payload: Payload) -> tuple[str, str] | None:
        """A message may be a subagent's task. Only the user runs a command."""
        name = payloads.text(payload, "input.command") if kind == events.COMMAND else ""
        return (name, payloads.text(payload, "input.arguments").strip()) if name else None

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        return Answer({reply.kind: reply.text})


VENDOR = Opencode()
