"""The guard's answer for one command line, and how it is put into words."""

from __future__ import annotations

from collections.abc import Callable

from ritualkit.guard.rules.effects import Effect
from ritualkit.guard.shell.tree import UNKNOWN

_MAX_PART = 160


class Denial:
    """`rule` is a key of `OBJECTIONS`; `part` is the command that broke it."""

    def __init__(self, rule: str, part: str, detail: str = "") -> None:
        self.rule = rule
        self.part = _shorten(part)
        self.detail = _shorten(detail)

    @property
    def reason(self) -> str:
        from ritualkit.guard.rules.effects import OBJECTIONS

        return OBJECTIONS[self.rule][0] + (f" ({self.detail})." if self.detail else ".")

    def instead(self, profile: str, spell: Callable[[str], str]) -> str:
        """`spell` gives one of the user's commands as they type it."""
        from ritualkit.guard.rules.effects import OBJECTIONS, STRICT_ADVICE

        # The usual advice is to run another git command, which `strict` would block too.
        rule = self.rule if profile != "strict" or self.rule in STRICT_ADVICE else "strict"
        advice = OBJECTIONS[rule][1].format(commit=f"`{spell('commit')}`")
        if self.rule in ("too-deep", "unreadable"):
            return f"{advice}."
        toggle = spell("toggle-allow-git")
        return f"{advice}. If the user wants this very command, ask them to type `{toggle}`."


class Step:
    """A command that needs something saved before it runs, in the repository around `folder`."""

    def __init__(self, part: str, folder: str, effect: Effect) -> None:
        self.part = _shorten(part)
        self.folder = folder
        self.effect = effect


class Verdict:
    def __init__(self) -> None:
        self.denial: Denial | None = None
        self.steps: list[Step] = []

    def deny(self, rule: str, part: str, detail: str = "") -> None:
        """The first denial stands, unless all it has against its command is the strict profile."""
        if self.denial is None or (self.denial.rule == "strict" and rule != "strict"):
            self.denial = Denial(rule, part, detail)


def _shorten(text: str) -> str:
    line = " ".join(text[: 4 * _MAX_PART].replace(UNKNOWN, "...").split())
    line = "".join(c if c.isprintable() else "?" for c in line)
    return line if len(line) <= _MAX_PART else line[: _MAX_PART - 3] + "..."
