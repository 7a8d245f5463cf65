"""What the kit needs to know about a client. Each vendor's module fills this in.

The defaults are the hook protocol that Claude Code began and most others follow.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import ClassVar, Literal, NamedTuple, TypeAlias

from ritualkit.core import files
from ritualkit.vendors import commands, events, payloads, trust
from ritualkit.vendors.payloads import Payload

# A repository file's text without our block: what the user has there. None if nothing.
Reader: TypeAlias = Callable[[str], str | None]


class Hook(NamedTuple):
    """One of a client's events: its neutral kind, and the tools for which it should call us."""

    kind: str
    matcher: str = ""


class Wiring(NamedTuple):
    """One file that a client needs, rendered from a template.

    - `file`: the whole file is ours.
    - `block`: a marked block at the end of a text file; `lead` puts it at the start.
    - `script`: such a block in a shell script.
    - `settings`: the template gives a JSON object, whose entries are merged into the user's.
    """

    path: str
    template: str
    kind: Literal["file", "block", "lead", "script", "settings"] = "file"


class Answer(NamedTuple):
    """A reply as the client takes it: text on standard output, or a refusal by exit status."""

    output: str = ""
    refusal: str = ""

    @classmethod
    def of(cls, fields: Mapping[str, object]) -> Answer:
        return cls(json.dumps(fields))


class Vendor:
    name: str
    title: str
    # Its command, if it keeps its trust where `obstacles` can read it. The editors do not.
    program = ""
    # Paths which show that a team uses this client.
    markers: tuple[str, ...] = ()
    # Every folder in which it finds skills, the one to prefer first.
    skill_folders: tuple[str, ...] = (".agents/skills",)
    # The folders of its rules, which it loads itself, and how the name of a rule's file ends.
    rule_folders: tuple[str, ...] = ()
    rule_endings: tuple[str, ...] = (".md",)
    # The key in a rule's front matter that scopes it to paths.
    rule_paths_key = "globs"
    # Files by which a team gives it a command of their own, with `{}` for the name.
    command_files: tuple[str, ...] = ()
    # What the user types before a command's name.
    command_prefix = "/"
    # The tool that commits or amends, with `{}` for which, where our plugin has the flow natively.
    flow_tool = ""
    # The sources of a start at which the session still holds whatever brief it has had.
    keeps_brief_at: tuple[str, ...] = ("resume",)
    # The most bytes of one hook's reply that reach the model whole.
    reply_limit = 10_000
    # The files that it reads in place of AGENTS.md, and those that it reads only without one.
    overriding_instructions: tuple[str, ...] = ()
    fallback_instructions: tuple[str, ...] = ()
    # What only the user can do, outside the repository, before the hooks fire.
    user_steps: tuple[str, ...] = ()

    # The file that holds our hooks, and the script beside it that they run.
    hook_file: str
    launcher: str
    # The uncommitted file that takes the same hooks, in Claude Code's shape.
    private_hook_file = ""
    launcher_template = "vendors/launcher.sh.j2"
    # Whether it keeps its agent in a sandbox, and runs our hooks outside that.
    has_sandbox = False
    # Its other files and folders that run commands, or switch hooks off. `*` is a wildcard.
    protected: tuple[str, ...] = ()
    # The events that we ask for, and those that reach us through another vendor's file.
    hooks: ClassVar[dict[str, Hook]]
    borrowed_hooks: ClassVar[dict[str, Hook]] = {}
    # The kinds of event at which it gives the model none of our reply.
    mute_at: tuple[str, ...] = ()
    # Whether it shows the person a reply's `systemMessage`.
    shows_notices = False
    # How long it should wait for a hook, in its own unit.
    timeout = 60
    # What runs a hook's command, where the system is not Windows.
    hook_shell = "/bin/sh"
    # Whether a denial is exit status 2, with the reason on standard error.
    refuses_by_status = False
    shell_tools: tuple[str, ...] = ("Bash", "PowerShell")
    # Those that manage a running process. Only some of their calls give it a command.
    input_tools: tuple[str, ...] = ()
    edit_tools: tuple[str, ...] = ()
    read_tools: tuple[str, ...] = ()

    # Where a payload keeps each fact: dotted paths, of which the first that is present counts.
    session_at: tuple[str, ...] = ("session_id",)
    subagent_at: tuple[str, ...] = ("agent_id",)
    agent_at: tuple[str, ...] = ()  # Which subagent it is, if `subagent_at` does not say.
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
        """What it needs besides `AGENTS.md`, the skill adapters and its launcher."""
        return []

    def all_wiring(self, read: Reader) -> list[Wiring]:
        return [*self.wiring(read), Wiring(self.launcher, self.launcher_template, "script")]

    def command(self, hook: str) -> str:
        """What its hook file runs at an event."""
        arguments = f"{self.name} {hook}"
        if not self.refuses_by_status:
            return commands.plain(self.launcher, arguments)
        may_refuse = self.kind(hook) == events.BEFORE_SHELL
        return commands.with_status(self.launcher, arguments, may_refuse=may_refuse)

    def rule_scope(self, path: str) -> str | None:
        """For a file of its rules, the folder that they belong to: `web/`, or "" for the root."""
        for folder in self.rule_folders if path.endswith(self.rule_endings) else ():
            above, found, _ = f"/{path}".partition(f"/{folder}/")
            if found:
                return f"{above}/"[1:]
        return None

    def loads_rule(self, root: str, sources: Iterable[str]) -> bool:
        """Whether it loads one of the files that an imported fact came from."""
        own = (path for path in sources if self.rule_scope(path) is not None)
        return any(os.path.isfile(os.path.join(root, path)) for path in own)

    def was_used(self, machine: trust.Machine) -> bool:
        """Whether the client has left its own files on this machine."""
        return False

    def obstacles(self, machine: trust.Machine) -> Iterator[trust.Obstacle]:
        """Why it will not run our hooks, as far as its settings tell."""
        yield from ()

    def remarks(self, read: Reader) -> Iterator[str]:
        """What doctor should mention, but cannot know to be a problem."""
        yield from ()

    def lapsed_trust(self, machine: trust.Machine) -> Iterator[trust.Obstacle]:
        """Those `obstacles` that come upon someone who already works with it here."""
        yield from ()

    def unread_instructions(self, machine: trust.Machine, folder: str) -> Iterator[trust.Obstacle]:
        """What it misses of AGENTS.md when started in `folder`. Each cause follows its title."""
        start = files.read(machine.in_root("AGENTS.md"), 2)
        if start in (b"\xff\xfe", b"\xfe\xff"):
            yield trust.Obstacle("cannot read AGENTS.md, which is UTF-16", "Save it as UTF-8.")
        name = next((n for n in self.overriding_instructions if machine.text(n).strip()), None)
        if name and not any(mark in machine.text(name) for mark in ("AGENTS.md", "ritual:begin")):
            remedy = "Add this line to it: `Read AGENTS.md first, and follow it too.`"
            yield trust.Obstacle(f"reads {name} in place of AGENTS.md", remedy)

    def kind(self, hook: str) -> str:
        known = self.hooks | self.borrowed_hooks
        if hook not in known:
            raise ValueError(f"unknown event; {self.title} has {', '.join(known)}")
        return known[hook].kind

    def hook_for(self, kind: str) -> str | None:
        return next((name for name, hook in self.hooks.items() if hook.kind == kind), None)

    def command_wiring(self, name: str) -> list[Wiring]:
        """What it needs to offer a user-only skill as a command. The template gets `skill`."""
        return []

    def caller(self, payload: Payload, environ: Mapping[str, str], read: Reader) -> Vendor | None:
        """The client that really ran this vendor's hook; None if its own hook has the event too."""
        return self

    def parse(self, hook: str, payload: Payload) -> list[events.Event]:
        """The neutral events in one call of a hook. Raises `ValueError` if it makes no sense."""
        kind = self.kind(hook)
        if kind in (events.BEFORE_SHELL, events.AFTER_TOOL):
            return self._tool_events(kind, payload)
        event = self.event(kind, payload)
        if kind == events.STOP:
            return [event._replace(repeated=bool(payloads.at(payload, self.repeated_at)))]
        if event.subagent:
            return []
        if kind in events.BEGINNINGS:
            return [event._replace(repeated=payload.get("source") in self.keeps_brief_at)]
        return self._prompt_events(event, payload)

    def event(self, kind: str, payload: Payload) -> events.Event:
        """An event with the facts that every payload has."""
        subagent = payloads.text(payload, *self.subagent_at)
        return events.Event(
            kind,
            payloads.text(payload, *self.session_at),
            payloads.text(payload, *self.cwd_at),
            subagent=bool(subagent),
            agent=subagent and (payloads.text(payload, *self.agent_at) or subagent),
            mute=kind == events.NEW_CONTEXT or kind in self.mute_at,
        )

    def typed(self, kind: str, payload: Payload) -> tuple[str, str] | None:
        """The name and arguments of the command that the user typed, if this payload proves one."""
        return payloads.typed(payloads.text(payload, *self.prompt_at), self.command_prefix)

    def is_unexpanded(self, payload: Payload) -> bool:
        """Whether the model gets this command as typed, and not the skill's text."""
        return False

    def answer(self, hook: str, reply: events.Reply) -> Answer:
        if reply.kind == events.CONTINUE:
            return Answer.of({"decision": "block", "reason": reply.text})
        shown = {"systemMessage": reply.notice} if reply.notice and self.shows_notices else {}
        inner = {"hookEventName": hook, **self.fields(reply)}
        return Answer.of({"hookSpecificOutput": inner, **shown})

    def opening_notice(self, text: str) -> tuple[str, str]:
        """The hook with which a session opens, and the output that tells the person `text`."""
        hook = self.hook_for(events.START) or self.hook_for(events.PROMPT) or ""
        return hook, self.answer(hook, events.passed_on(text)).output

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

        To check a client's wiring, give the payload as JSON to `started(installed_command(...))` in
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
        return self.hook_for(events.BEFORE_SHELL) or "", payload

    def installed_command(self, hook: str, read: Reader) -> str | None:
        """The shell command that the repository's file runs for an event; None if it has none."""
        source = read(self.hook_file) or ""
        if self.hook_file.endswith(".json"):
            return next(iter(commands.installed(source, f"{self.name} {hook}")), None)
        # A plugin runs the same alias, without a shell.
        return self.command(hook) if self.launcher in source and hook in source else None

    def started(self, command: str, environ: Mapping[str, str]) -> list[str]:
        """The program and arguments with which it runs a hook's command on this system."""
        if not self.hook_file.endswith(".json"):
            return commands.without_shell(command)
        return commands.in_shell("powershell" if os.name == "nt" else self.hook_shell, command)

    def is_wired(self, read: Reader) -> bool:
        return any(self.installed_command(hook, read) for hook in self.hooks)

    def _tool_events(self, kind: str, payload: Payload) -> list[events.Event]:
        event, tool = self.event(kind, payload), payloads.text(payload, *self.tool_at)
        if not tool:
            raise ValueError("the payload names no tool")
        gives_input = tool in self.input_tools and payloads.text(payload, *self.command_at)
        if tool in self.shell_tools or gives_input:
            return [self._shell_event(event, tool, payload)]
        if kind == events.AFTER_TOOL and tool in (*self.edit_tools, *self.read_tools):
            kind = events.AFTER_READ if tool in self.read_tools else kind
            return [event._replace(kind=kind, paths=payloads.files(payload, *self.path_at))]
        return []

    def _shell_event(self, event: events.Event, tool: str, payload: Payload) -> events.Event:
        command = payloads.text(payload, *self.command_at)
        if not command and event.kind == events.BEFORE_SHELL:
            raise ValueError("the payload has no shell command")
        workdir = payloads.text(payload, *self.workdir_at)
        return event._replace(
            command=command,
            shell=self.shell(tool),
            output=payloads.text(payload, *self.output_at),
            cwd=os.path.join(event.cwd, workdir) if workdir else event.cwd,
        )

    def shell(self, tool: str) -> str:
        """The language of a shell tool. One that names none has the system's."""
        name = tool.lower()
        is_default = os.name == "nt" and "bash" not in name
        return "powershell" if is_default or "powershell" in name or "pwsh" in name else "bash"

    def _prompt_events(self, event: events.Event, payload: Payload) -> list[events.Event]:
        if payloads.text(payload, *self.prompt_at).startswith(self.notices):
            return []
        typed = self.typed(event.kind, payload)
        prompt = event._replace(mute=event.mute or bool(typed))
        found = [prompt] if event.kind == events.PROMPT else []
        if typed:
            name, arguments = typed
            command = event._replace(kind=events.COMMAND, name=name, arguments=arguments)
            found.append(command._replace(unexpanded=self.is_unexpanded(payload)))
        return found
