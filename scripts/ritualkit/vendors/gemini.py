"""Gemini CLI."""

from __future__ import annotations

from typing import ClassVar

from ritualkit.vendors import events, instructions, payloads
from ritualkit.vendors.base import Answer, Reader, Vendor, Wiring
from ritualkit.vendors.payloads import Payload

# How the text of each generated command file begins, followed by what the user typed.
_TYPED = "The user typed: "
_END = "\n(End of what the user typed.)"


class Gemini(Vendor):
    name = "gemini"
    title = "Gemini CLI"
    markers = (".gemini",)
    skill_folders = (".agents/skills", ".gemini/skills")
    command_files = (".gemini/commands/{}.toml",)
    resumes_with_brief = False
    reply_limit = 60_000

    hook_file = ".gemini/settings.json"
    hooks: ClassVar = {
        "SessionStart": events.START,
        "BeforeAgent": events.PROMPT,
        "BeforeTool": events.BEFORE_SHELL,
        "AfterTool": events.AFTER_TOOL,
        "AfterAgent": events.STOP,
    }
    shell_tools = ("run_shell_command",)
    edit_tools = ("write_file", "replace")
    workdir_at = ("tool_input.dir_path",)
    output_at = ("tool_response.returnDisplay", "tool_response.llmContent")
    shell_variable = "GEMINI_CLI"
    hook_variable = "GEMINI_SESSION_ID"

    def wiring(self, read: Reader) -> list[Wiring]:
        """It reads AGENTS.md only if a list in its settings, or an import, says so."""
        import re

        single = re.search(r'"fileName"\s*:\s*"([^"]*)"', read(self.hook_file) or "")
        hooks = Wiring(self.hook_file, "vendors/gemini/settings.json.j2", "settings")
        if instructions.imports("GEMINI.md", read) or (single and single[1] == instructions.SHARED):
            return [hooks]
        if not single:
            return [Wiring(hooks.path, "vendors/gemini/settings-with-context.json.j2", "settings")]
        if instructions.is_link("GEMINI.md", read):
            return [hooks]
        return [hooks, Wiring("GEMINI.md", "vendors/gemini/import.md.j2", "block")]

    def command_wiring(self, name: str) -> list[Wiring]:
        return [Wiring(self.command_files[0].format(name), "vendors/gemini/command.toml.j2")]

    def typed(self, kind: str, payload: Payload) -> tuple[str, str] | None:
        """A command arrives as its file's text. Headless it stays as typed, after the brief."""
        prompt = payloads.text(payload, "prompt")
        if prompt.startswith("<hook_context>"):  # Its content is escaped, so the first end is it.
            prompt = prompt.partition("</hook_context>")[2].lstrip("\n")
        if prompt.startswith(_TYPED):
            prompt = prompt[len(_TYPED) :].partition(_END)[0]
        return payloads.typed(prompt, self.command_prefix)

    def is_unexpanded(self, payload: Payload) -> bool:
        return _END not in payloads.text(payload, "prompt")

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        if reply.kind == events.DENY:
            return Answer({"decision": "deny", "reason": reply.text})
        return super().answer(hook, reply)


VENDOR = Gemini()
