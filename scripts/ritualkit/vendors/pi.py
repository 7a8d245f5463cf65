"""pi. Our extension sends pi's own event, with the folder and the session added."""

from __future__ import annotations

from typing import ClassVar

from ritualkit.vendors import events, payloads
from ritualkit.vendors.base import Answer, Reader, Vendor, Wiring
from ritualkit.vendors.payloads import Payload


class Pi(Vendor):
    name = "pi"
    title = "pi"
    markers = (".pi",)
    skill_folders = (".agents/skills", ".pi/skills")
    command_files = (".pi/prompts/{}.md",)
    flow_tool = "git_{}"
    reply_limit = 60_000
    user_steps = ("Trust the project when `pi` asks. Without its UI, pass `--approve`.",)

    hook_file = ".pi/extensions/ritual.ts"
    hooks: ClassVar = {
        "session_start": events.START,
        "input": events.PROMPT,
        "tool_call": events.BEFORE_SHELL,
        "tool_result": events.AFTER_TOOL,
        "agent_before_settle": events.STOP,
    }
    shell_tools = ("bash", "powershell")
    edit_tools = ("edit", "write")
    prompt_at = ("text",)
    tool_at = ("toolName",)
    command_at = ("input.command",)
    path_at = ("input.path",)
    output_at = ("content",)
    repeated_at = "repeated"
    session_variable = "PI_SESSION_ID"
    hook_variable = "RITUAL_PLUGIN"

    def wiring(self, read: Reader) -> list[Wiring]:
        return [Wiring(self.hook_file, "vendors/pi/extension.ts.j2")]

    def parse(self, hook: str, payload: Payload) -> list[events.Event]:
        unfinished = payload.get("outcome", "completed") != "completed"
        if unfinished or payload.get("source") == "extension":
            return []
        return super().parse(hook, payload)

    def typed(self, kind: str, payload: Payload) -> tuple[str, str] | None:
        prompt = payloads.text(payload, "text")
        return payloads.typed(prompt, "/skill:") or payloads.typed(prompt, "/")

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        return Answer({reply.kind: reply.text})


VENDOR = Pi()
