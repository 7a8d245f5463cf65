"""What the kit needs to know about a client. Each vendor's module fills this in.

The defaults are the hook protocol that Claude Code began and most others follow.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from typing import ClassVar, Literal, TypeAlias

from ritualkit.core import kit
from ritualkit.vendors import events, payloads
from ritualkit.vendors.payloads import Payload

# A repository file's text without our block: what the user has there. None if nothing.
Reader: TypeAlias = Callable[[str], str | None]


class Wiring:
    """One file that a client needs, rendered from a template.

    - `file`: the whole file is ours.
    - `block`: a marked block at the end of a text file; `lead` puts it at the start.
    - `settings`: the template gives a JSON object, whose entries are merged into the user's.
    """

    def __init__(
        self, path: str, template: str, kind: Literal["file", "block", "lead", "settings"] = "file"
    ) -> None:
        self.path = path
        self.template = template
        self.kind = kind


class Answer:
    """A reply as the client takes it: text on standard output, or a refusal by exit status."""

    def __init__(self, output: object = "", *, refusal: str = "") -> None:
        self.output = output if isinstance(output, str) else json.dumps(output)
        self.refusal = refusal


class Vendor:
    name: str
    title: str
    # Paths which show that a team uses this client.
    markers: tuple[str, ...] = ()
    # Every folder in which it finds skills, the one to prefer first.
    skill_folders: tuple[str, ...] = (".agents/skills",)
    # Files by which a team gives it a command of their own, with `{}` for the name.
    command_files: tuple[str, ...] = ()
    # What the user types before a command's name.
    command_prefix = "/"
    # The tool that commits or amends, with `{}` for which, where our plugin has the flow natively.
    flow_tool = ""
    # Whether a resumed session still holds what the start hook said.
    resumes_with_brief = True
    # The most bytes of one hook's reply that reach the model whole.
    reply_limit = 10_000
    # What only the user can do, outside the repository, before the hooks fire.
    user_steps: tuple[str, ...] = ()

    # The file that holds our hooks, and the neutral kind of each of the client's events.
    hook_file: str
    hooks: ClassVar[dict[str, str]]
    shell_tools: tuple[str, ...] = ("Bash", "PowerShell")
    edit_tools: tuple[str, ...] = ()

    # Where a payload keeps each fact: dotted paths, of which the first that is present counts.
    session_at: tuple[str, ...] = ("session_id",)
    subagent_at: tuple[str, ...] = ("agent_id",)
    cwd_at: tuple[str, ...] = ("cwd",)
    prompt_at: tuple[str, ...] = ("prompt",)
    tool_at: tuple[str, ...] = ("tool_name",)
    command_at: tuple[str, ...] = ("tool_input.command",)
    workdir_at: tuple[str, ...] = ("tool_input.workdir",)
    path_at: tuple[str, ...] = ("tool_input.file_path", "tool_input.path")
    output_at: tuple[str, ...] = ("tool_response",)
    repeated_at = "stop_hook_active"
    # How the prompts begin that the client writes itself.
    notices: tuple[str, ...] = ()

    # The variable that gives the shell tool its session, or failing that just shows the client;
    # and one that hooks have but the shell tool has not.
    session_variable = ""
    shell_variable = ""
    hook_variable = ""

    def wiring(self, read: Reader) -> list[Wiring]:
        """What it needs besides `AGENTS.md` and the skill adapters."""
        return []

    def command_wiring(self, name: str) -> list[Wiring]:
        """What it needs to offer a user-only skill as a command. The template gets `skill`."""
        return []

    def caller(self, payload: Payload, environ: Mapping[str, str], read: Reader) -> Vendor | None:
        """The client that really ran this vendor's hook; None if its own hook has the event too."""
        return self

    def parse(self, hook: str, payload: Payload) -> list[events.Event]:
        """The neutral events in one call of a hook. Raises `ValueError` if it makes no sense."""
        if hook not in self.hooks:
            raise ValueError(f"unknown event; {self.title} has {', '.join(self.hooks)}")
        kind = self.hooks[hook]
        if kind in (events.BEFORE_SHELL, events.AFTER_TOOL):
            return self._tool_events(kind, payload)
        event = self.event(kind, payload)
        if kind == events.STOP:
            event.repeated = bool(payloads.at(payload, self.repeated_at))
            return [event]
        if event.subagent:
            return []
        if kind == events.START:
            event.repeated = self.resumes_with_brief and payload.get("source") == "resume"
            return [event]
        return self._prompt_events(event, payload)

    def event(self, kind: str, payload: Payload) -> events.Event:
        """An event with the facts that every payload has."""
        return events.Event(
            kind,
            payloads.text(payload, *self.session_at),
            payloads.text(payload, *self.cwd_at),
            subagent=bool(payloads.text(payload, *self.subagent_at)),
        )

    def typed(self, kind: str, payload: Payload) -> tuple[str, str] | None:
        """The name and arguments of the command that the user typed, if this payload proves one."""
        return payloads.typed(payloads.text(payload, *self.prompt_at), self.command_prefix)

    def is_unexpanded(self, payload: Payload) -> bool:
        """Whether the model gets this command as typed, and not the skill's text."""
        return False

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        if reply.kind == events.CONTINUE:
            return Answer({"decision": "block", "reason": reply.text})
        return Answer({"hookSpecificOutput": {"hookEventName": hook, **self.fields(reply)}})

    def fields(self, reply: events.Reply) -> dict[str, str]:
        if reply.kind == events.DENY:
            return {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
        return {"additionalContext": reply.text}

    def shell_session(self, environ: Mapping[str, str]) -> str | None:
        """The session whose shell tool has this environment: "" if not told, None if not ours."""
        return environ.get(self.session_variable) or (
            "" if self.shell_variable in environ else None
        )

    def is_own_shell(self, session: str, environ: Mapping[str, str]) -> bool:
        """Whether the agent of this session, and not its client, started this process."""
        return self.shell_session(environ) in (session, "") and self.hook_variable not in environ

    def probe_payload(self, root: str) -> tuple[str, Payload]:
        """An event argument and a payload that change nothing.

        To check a client's wiring, give the payload as JSON to `sh -c installed_command(...)` in
        the root. `events.PROBE_ANSWER` then shows on standard output or standard error.
        """
        payload: Payload = {}
        facts = (
            (self.session_at, "probe"),
            (self.cwd_at, root),
            (self.tool_at, self.shell_tools[0]),
            (self.command_at, events.PROBE),
        )
        for paths, value in facts:
            *parents, last = paths[0].split(".")
            table = payload
            for key in parents:
                table = table.setdefault(key, {})
            table[last] = value
        return next(h for h, kind in self.hooks.items() if kind == events.BEFORE_SHELL), payload

    def installed_command(self, hook: str, read: Reader) -> str | None:
        """The shell command that the repository's file runs for an event; None if it has none."""
        import re

        source = read(self.hook_file) or ""
        if not self.hook_file.endswith(".json"):
            # A plugin appends the event to its one command.
            found = re.search(r'HOOK = \(?\s*("(?:[^"\\]|\\.)*")', source)
            script = found and hook in source and json.loads(found[1])
            return f"{script} {hook}" if script else None
        # Settings may have comments, so their strings are picked out one by one.
        for token in re.findall(r'"(?:[^"\\]|\\.)*"|//.*|/\*[\s\S]*?\*/', source):
            if token[0] == '"' and re.search(rf"{kit.COMMAND} hook {self.name} {hook}\b", token):
                return str(json.loads(token))
        return None

    def is_wired(self, read: Reader) -> bool:
        return f"{kit.COMMAND} hook {self.name}" in (read(self.hook_file) or "")

    def _tool_events(self, kind: str, payload: Payload) -> list[events.Event]:
        event, tool = self.event(kind, payload), payloads.text(payload, *self.tool_at)
        if tool in self.shell_tools:
            event.command = payloads.text(payload, *self.command_at)
            if not event.command and kind == events.BEFORE_SHELL:
                raise ValueError("the payload has no shell command")
            event.shell = self.shell(tool)
            event.output = payloads.text(payload, *self.output_at)
            if workdir := payloads.text(payload, *self.workdir_at):
                event.cwd = os.path.join(event.cwd, workdir)
            return [event]
        if not tool:
            raise ValueError("the payload names no tool")
        if kind == events.AFTER_TOOL and tool in self.edit_tools:
            path = payloads.text(payload, *self.path_at)
            event.path = payloads.patched_file(path) if path.startswith("*** ") else path
            return [event]
        return []

    def shell(self, tool: str) -> str:
        """The language of a shell tool. One that names none has the system's."""
        named = "powershell" in tool.lower() or (os.name == "nt" and "bash" not in tool.lower())
        return "powershell" if named else "bash"

    def _prompt_events(self, event: events.Event, payload: Payload) -> list[events.Event]:
        if payloads.text(payload, *self.prompt_at).startswith(self.notices):
            return []
        found = [event] if event.kind == events.PROMPT else []
        if typed := self.typed(event.kind, payload):
            command = self.event(events.COMMAND, payload)
            command.name, command.arguments = typed
            command.unexpanded = self.is_unexpanded(payload)
            found.append(command)
        return found
