"""Follows parsed text as a shell would, running nothing, and shows each command to an observer.

Both sides of every branch are followed. A budget in proportion to the text bounds the work.
"""

from __future__ import annotations

from collections.abc import Sequence

from ritualkit.guard.screen import MAX_WRAPPERS
from ritualkit.guard.shell import builtins
from ritualkit.guard.shell.expand import Expander
from ritualkit.guard.shell.scope import Command, Scope, Script
from ritualkit.guard.shell.tree import (
    UNKNOWN,
    Block,
    Function,
    Loop,
    Node,
    Pipeline,
    Redirect,
    Simple,
    UnreadableError,
)

# The budget counts characters expanded, and `_STEP` for each step besides.
_STEP = 16
_ALLOWANCE = 400_000
_PER_CHARACTER = 24
_OVERWRITES = (">", ">|", "&>", ">&", "<>")


class TooDeepError(Exception):
    """Wrappers are nested more than `MAX_WRAPPERS` deep."""


class Observer:
    def command(self, command: Command) -> Sequence[Command | Script]:
        """Sees a program start. Gives what that program starts in its turn."""
        return ()

    def write(self, path: str, text: str, append: bool) -> None:
        """Sees a redirection to a file."""

    def unreadable(self, text: str, problem: str) -> None:
        """Sees text that a shell is given and cannot parse."""

    def output(self, command: Command) -> str:
        """What a program prints."""
        return UNKNOWN

    def guess(self, variable: str) -> str:
        """The likely value of a variable that the text does not set."""
        return UNKNOWN


class Walker:
    def __init__(self, observer: Observer, size: int) -> None:
        self.observer = observer
        self.guess = observer.guess
        self.spent = 0
        # What the text itself writes to files, since it may run them next.
        self.files: dict[str, str] = {}
        self.maybe = False
        self._budget = _ALLOWANCE + _PER_CHARACTER * size
        self._wrappers = 0
        self._captures = 0
        self._calling: set[str] = set()
        self._uncalled: dict[Node, Scope] = {}

    def walk(self, script: Script) -> None:
        """A function that is never called is followed too: a shell may outlive the command."""
        self.script(script)
        while self._uncalled:
            body, scope = self._uncalled.popitem()
            self._node(body, scope.child(), UNKNOWN)

    def spend(self, cost: int) -> None:
        self.spent += cost + _STEP
        if self.spent > self._budget:
            raise UnreadableError("it expands to too much text")

    def script(self, script: Script, stdin: str = UNKNOWN) -> str:
        """Like every step of the walk, gives what the commands would print."""
        self.spend(len(script.text))
        parser = __import__(f"ritualkit.guard.shell.{script.dialect}", fromlist=["parse"])
        try:
            body = parser.parse(script.text)
        except UnreadableError as error:
            self.observer.unreadable(script.text, str(error))
            return UNKNOWN
        return self._body(body, script.scope, stdin)

    def capture(self, body: list[Node], scope: Scope) -> str:
        self._captures += 1
        printed = self._body(body, scope, UNKNOWN)
        self._captures -= 1
        return printed

    def pipe_file(self, text: str) -> str:
        name = f"/dev/fd/{len(self.files) + 10}"
        self.files[name] = text
        return name

    def _body(self, body: list[Node], scope: Scope, stdin: str) -> str:
        return "".join([self._node(node, scope, stdin) for node in body])

    def _node(self, node: Node, scope: Scope, stdin: str) -> str:
        self.spend(0)
        if isinstance(node, Simple):
            first = Expander(self, scope)
            printed = self._simple(node, first, scope, stdin)
            for choice in range(1, first.choices):
                self._simple(node, Expander(self, scope, choice), scope.child(), stdin)
            return printed
        if isinstance(node, Pipeline):
            for stage in node.stages:
                stdin = self._node(stage, scope.child(), stdin)
            return stdin
        if isinstance(node, Block):
            return self._block(node, scope, stdin)
        if isinstance(node, Function):
            scope.functions[node.name] = node.body
            self._uncalled[node.body] = scope
            return ""
        return self._loop(node, scope, stdin)

    def _block(self, block: Block, scope: Scope, stdin: str) -> str:
        stdin, targets = self._redirects(block.redirects, Expander(self, scope), scope, stdin)
        before = self.maybe
        self.maybe = before or block.kind == "maybe"
        printed = self._body(
            block.body, scope.child() if block.kind == "subshell" else scope, stdin
        )
        self.maybe = before
        return self._deliver(printed, targets)

    def _loop(self, loop: Loop, scope: Scope, stdin: str) -> str:
        printed = []
        for value in Expander(self, scope).fields(loop.words) or [UNKNOWN]:
            # A long loop is cut short: one more round stands for all the others.
            last = self.spent > _ALLOWANCE // 2
            scope.assign(loop.name, [UNKNOWN if last else value])
            printed.append(self._body(loop.body, scope, stdin))
            if last:
                break
        return "".join(printed)

    def _simple(self, node: Simple, expander: Expander, scope: Scope, stdin: str) -> str:
        argv = expander.fields(node.words)
        stdin, targets = self._redirects(node.redirects, expander, scope, stdin)
        scope = builtins.assign(node.assignments, argv, expander, scope, self.maybe)
        printed = self._call(Command(argv, scope, stdin, node.source))
        return self._deliver(printed, targets)

    def _redirects(
        self, redirects: list[Redirect], expander: Expander, scope: Scope, stdin: str
    ) -> tuple[str, list[tuple[Redirect, str]]]:
        targets = []
        for redirect in redirects:
            text = expander.text(redirect.word)
            if redirect.operator.startswith("<<"):
                stdin = text
            elif redirect.operator == "<":
                stdin = self.files.get(scope.path(text), UNKNOWN)
            elif not (redirect.operator.endswith("&") and (text.isdigit() or text == "-")):
                targets.append((redirect, text if text == "/dev/null" else scope.path(text)))
        return stdin, targets

    def _deliver(self, printed: str, targets: list[tuple[Redirect, str]]) -> str:
        for redirect, path in targets:
            is_stdout = redirect.descriptor in ("", "1", "*")
            self.write(
                path, printed if is_stdout else UNKNOWN, redirect.operator not in _OVERWRITES
            )
            printed = "" if is_stdout else printed
        return printed

    def write(self, path: str, text: str, append: bool) -> None:
        if path != "/dev/null":
            self.observer.write(path, text, append)
            before = self.files.get(path, "") if append else ""
            # Appending copies the file, so only a short one is followed.
            self.files[path] = before + text if len(before) < 4096 else before

    def _call(self, command: Command) -> str:
        """A function, which only the shell itself can start, or else a program."""
        name = command.argv[0] if command.argv else ""
        body = command.scope.function(name)
        if body is None or name in self._calling:
            return self._run(command)
        before = command.scope.choices("@")
        command.scope.assign("@", command.args)
        self._calling.add(name)
        self._uncalled.pop(body, None)
        printed = self._node(body, command.scope, command.stdin)
        self._calling.remove(name)
        command.scope.assign("@", before[0] if before else [UNKNOWN])
        return printed

    def _run(self, command: Command) -> str:
        self.spend(len(command.argv))
        started = self.observer.command(command) or builtins.started_by(command, self)
        if not started:
            printed = builtins.run(command, self)
            if printed is None:
                printed = self.observer.output(command) if self._captures else UNKNOWN
            self.spend(len(printed))
            return printed
        self._wrappers += 1
        if self._wrappers > MAX_WRAPPERS:
            raise TooDeepError
        outputs = [
            self.script(each, command.stdin) if isinstance(each, Script) else self._run(each)
            for each in started
        ]
        self._wrappers -= 1
        return "".join(outputs)
