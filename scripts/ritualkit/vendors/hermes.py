"""Hermes. Our plugin sends each event in the form that Hermes gives its shell hooks."""

from __future__ import annotations

import json
import os
from typing import ClassVar

from ritualkit.vendors import events, instructions, payloads
from ritualkit.vendors.base import Answer, Reader, Vendor, Wiring
from ritualkit.vendors.payloads import Payload

_INVOKED = '[IMPORTANT: The user has invoked the "'
_INSTRUCTION = "The user has provided the following instruction alongside the skill invocation:"
# The first of these that exists is loaded instead of AGENTS.md.
_OWN_INSTRUCTIONS = (".hermes.md", "HERMES.md")


class Hermes(Vendor):
    name = "hermes"
    title = "Hermes"
    markers = (".hermes", *_OWN_INSTRUCTIONS)
    user_steps = (
        "Set HERMES_ENABLE_PROJECT_PLUGINS=1 in your environment.",
        "In ~/.hermes/config.yaml, add `ritual` to `plugins.enabled`.",
        'In the same file, add "${PWD}/.agents/skills" to `skills.external_dirs`.',
    )

    hook_file = ".hermes/plugins/ritual/__init__.py"
    hooks: ClassVar = {
        "pre_llm_call": events.PROMPT,
        "pre_tool_call": events.BEFORE_SHELL,
        "transform_tool_result": events.AFTER_TOOL,
        "pre_verify": events.STOP,
    }
    shell_tools = ("terminal",)
    edit_tools = ("write_file", "patch", "execute_code")
    session_at = ("parent_session_id", "session_id")
    prompt_at = ("extra.user_message",)
    command_at = ("tool_input.command", "args.command")
    path_at = ("tool_input.path", "args.path")
    output_at = ("extra.result", "result")
    repeated_at = "extra.attempt"
    session_variable = "HERMES_SESSION_ID"
    hook_variable = "RITUAL_PLUGIN"

    def wiring(self, read: Reader) -> list[Wiring]:
        folder = os.path.dirname(self.hook_file)
        own = [
            name
            for name in _OWN_INSTRUCTIONS
            if read(name) and not instructions.is_link(name, read)
        ][:1]
        return [
            Wiring(self.hook_file, "vendors/hermes/plugin.py.j2"),
            Wiring(f"{folder}/plugin.yaml", "vendors/hermes/plugin.yaml.j2"),
            Wiring(f"{folder}/.gitignore", "vendors/hermes/gitignore.j2"),
            Wiring(f"{folder}/ruff.toml", "vendors/hermes/ruff.toml.j2"),
            *(Wiring(name, "vendors/hermes/instructions.md.j2", "block") for name in own),
        ]

    def parse(self, hook: str, payload: Payload) -> list[events.Event]:
        """The reply to its own start event is dropped, so the first prompt stands in for it."""
        found = super().parse(hook, payload)
        for event in found:
            event.output = _printed(event.output)
        if found and payloads.at(payload, "extra.is_first_turn"):
            found.insert(0, self.event(events.START, payload))
        return found

    def event(self, kind: str, payload: Payload) -> events.Event:
        event = super().event(kind, payload)
        delegated = payloads.at(payload, "extra.platform") == "subagent"
        event.subagent = delegated or bool(payload.get("parent_session_id"))
        return event

    def typed(self, kind: str, payload: Payload) -> tuple[str, str] | None:
        prompt = payloads.text(payload, *self.prompt_at)
        if name := payloads.quoted(prompt, _INVOKED):
            return name, prompt.partition(_INSTRUCTION)[2].strip()
        return super().typed(kind, payload)

    def is_unexpanded(self, payload: Payload) -> bool:
        return not payloads.text(payload, *self.prompt_at).startswith(_INVOKED)

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        if reply.kind == events.CONTEXT:
            return Answer({"context": reply.text})
        return Answer({"decision": "block", "reason": reply.text})


def _printed(result: str) -> str:
    """A shell call's output, which Hermes wraps in JSON."""
    try:
        return payloads.text(json.loads(result, strict=False), "output")
    except ValueError:
        return result


VENDOR = Hermes()
