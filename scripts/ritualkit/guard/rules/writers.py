"""The files that a program removes, replaces or edits. One row of `WRITERS` covers one program."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    # What happens, and to which path.
    Writes: TypeAlias = list[tuple[str, str]]

REMOVE, REPLACE, EDIT = "remove", "replace", "edit"


def _operands(args: list[str]) -> list[str]:
    return [arg for arg in args if not arg.startswith("-")]


def _each(action: str) -> Callable[[list[str]], Writes]:
    return lambda args: [(action, name) for name in _operands(args)]


def _first(action: str) -> Callable[[list[str]], Writes]:
    """A PowerShell cmdlet, whose other arguments are text."""

    def writes(args: list[str]) -> Writes:
        named = values_of(args, "-path", "-filepath", "-literalpath")
        appends = "-append" in map(str.lower, args)
        return [(EDIT if appends else action, name) for name in named or _operands(args)[:1]]

    return writes


def values_of(args: list[str], *options: str) -> list[str]:
    return [value for at, value in enumerate(args[1:]) if args[at].lower() in options]


def _sources_and_target(args: list[str]) -> tuple[list[str], str]:
    excluded = values_of(args, "--exclude", "-exclude")
    names = [name for name in _operands(args) if name not in excluded[:64]]
    target = (values_of(args, "-t", "-destination") or names or [""])[-1]
    return [name for name in names if name != target], target


def _copy(args: list[str]) -> Writes:
    sources, target = _sources_and_target(args)
    inside = [f"{target}/{name.rstrip('/').rpartition('/')[2]}" for name in sources]
    return [(REPLACE, name) for name in [target, *inside] if sources]


def _move(args: list[str]) -> Writes:
    return [(REMOVE, name) for name in _sources_and_target(args)[0]] + _copy(args)


def _in_place(args: list[str]) -> Writes:
    bundles = [
        arg for arg in args if arg.startswith("-") and not arg.startswith(("--", "-M", "-I"))
    ]
    in_place = any("i" in arg[:5] for arg in bundles) or any(a.startswith("--in") for a in args)
    if not in_place:
        return []
    # Anything but a substitution may delete the line that matters without naming it.
    substitutes = any(arg[:2] in ("s/", "s|", "s#", "s,", "s@") for arg in args)
    return _each(EDIT if substitutes else REPLACE)(args)


def _chmod(args: list[str]) -> Writes:
    mode = next((arg for arg in args if arg not in ("-R", "-v", "-f", "-c", "--")), "")
    stops = (
        mode[-3:-2] not in "57" if mode.isdigit() else "-" in mode and bool({"x", "r"} & set(mode))
    )
    return _each(REMOVE)(args) if stops else []


def _find(args: list[str]) -> Writes:
    if "-delete" not in args and "rm" not in args:
        return []
    end = next(at for at, arg in enumerate([*args, "-"]) if arg.startswith(("-", "(", "!")))
    names = values_of(args, "-name", "-iname") or [""]
    return [(REMOVE, f"{start}/{name}") for start in args[:end][:8] or ["."] for name in names]


WRITERS: dict[str, Callable[[list[str]], Writes]] = {
    **dict.fromkeys(
        ["rm", "rmdir", "unlink", "shred", "trash", "trash-put", "rimraf"], _each(REMOVE)
    ),
    **dict.fromkeys(["remove-item", "ri", "del", "erase", "rd"], _each(REMOVE)),
    **dict.fromkeys(["mv", "move", "move-item", "mi", "rename-item", "ren", "rni"], _move),
    **dict.fromkeys(["cp", "install", "ln", "rsync", "copy", "copy-item", "cpi"], _copy),
    **dict.fromkeys(["truncate", "sponge", "ed", "ex", "clear-content", "clc"], _each(REPLACE)),
    **dict.fromkeys(["sed", "gsed", "perl", "ruby", "awk", "gawk", "yq"], _in_place),
    **dict.fromkeys(["set-content", "sc", "out-file", "new-item", "ni"], _first(REPLACE)),
    **dict.fromkeys(["add-content", "ac"], _first(EDIT)),
    "dd": lambda args: [(REPLACE, arg[3:]) for arg in args if arg.startswith("of=")],
    "chmod": _chmod,
    "find": _find,
}
