"""What the programs that only pass text along would print. It may be fed to a shell next."""

from __future__ import annotations

from ritualkit.guard.shell import escapes
from ritualkit.guard.shell.scope import operands
from ritualkit.guard.shell.tree import ITEM, UNKNOWN, Cursor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ritualkit.guard.shell.scope import Command
    from ritualkit.guard.shell.walk import Walker

_PERCENT = frozenset("%")
_FORMAT_FLAGS = frozenset("-+ #.0123456789")


def printed(command: Command, walker: Walker) -> str | None:
    if not command.argv:
        return ""
    printer = _PRINTERS.get(command.name)
    return printer(command, walker) if printer else None


def _echo(command: Command, _: Walker) -> str:
    start = 0
    for arg in command.args:
        if not arg.startswith("-") or arg[1:].strip("neE"):
            break
        start += 1
    flags, text = "".join(command.args[:start]), " ".join(command.args[start:])
    return (escapes.decode(text) if "e" in flags else text) + ("" if "n" in flags else "\n")


def _printf(command: Command, walker: Walker) -> str:
    args = command.args[command.args[:1] == ["--"] :]
    variable, args = (args[1], args[2:]) if args[:1] == ["-v"] and args[1:] else ("", args)
    if not args:
        return ""
    template, values, pieces = escapes.decode(args[0]), args[:0:-1], []
    while True:
        left = len(values)
        walker.spend(len(template))
        pieces.append(_fill(template, values))
        if len(values) in (0, left):
            break
    if variable:
        command.scope.assign(variable, ["".join(pieces)])
    return "" if variable else "".join(pieces)


def _fill(template: str, values: list[str]) -> str:
    """One pass over a format. It takes what it uses from the end of `values`."""
    cursor = Cursor(template)
    pieces = [cursor.span(_PERCENT, inside=False)]
    while cursor.take("%"):
        cursor.span(_FORMAT_FLAGS)
        kind = cursor.take(cursor.peek())
        value = "%" if kind == "%" else values.pop() if values else ""
        pieces += [escapes.decode(value) if kind == "b" else value, cursor.span(_PERCENT, False)]
    return "".join(pieces)


def _cat(command: Command, walker: Walker) -> str:
    texts = [
        command.stdin if name == "-" else walker.files.get(command.scope.path(name), UNKNOWN)
        for name in operands(command.args) or ["-"]
    ]
    walker.spend(sum(map(len, texts)))
    return "".join(texts)


def _tee(command: Command, walker: Walker) -> str:
    append = any(arg.lower() in ("-a", "--append", "-append") for arg in command.args)
    for name in operands(command.args):
        walker.write(command.scope.path(name), command.stdin, append)
    return command.stdin


def _filter(command: Command, _: Walker) -> str:
    return command.stdin


def _rewrite(command: Command, _: Walker) -> str:
    """`sed 's/^/git branch -D /'` and `awk '{print "git rm " $1}'` put text before each line."""
    for arg in command.args:
        for opener, closer in (('print "', '"'), ('printf "', '"'), ("s/^/", "/"), ("s/.*/", "/")):
            if opener in arg:
                return arg.partition(opener)[2].partition(closer)[0].rstrip("&") + UNKNOWN
    return command.stdin + UNKNOWN * (not command.stdin.endswith(UNKNOWN))


def _locate(command: Command, _: Walker) -> str:
    """`which git` is as good as `git`."""
    return "\n".join(operands(command.args))


_PRINTERS: dict[str, Callable[[Command, Walker], str]] = {
    "echo": _echo,
    "printf": _printf,
    "write-output": lambda command, _: "".join(arg + ITEM for arg in command.args),
    "pwd": lambda command, _: command.scope.folder,
    "join-path": lambda command, _: "/".join(operands(command.args)) + ITEM,
    "mktemp": lambda *_: f"/tmp/{UNKNOWN}",
    **dict.fromkeys(["cat", "get-content"], _cat),
    **dict.fromkeys(["tee", "tee-object"], _tee),
    **dict.fromkeys(["grep", "head", "tail", "sort", "uniq", "tr", "out-string"], _filter),
    **dict.fromkeys(["sed", "awk"], _rewrite),
    **dict.fromkeys(["which", "command", "type", "whence", "get-command", "gcm"], _locate),
}
