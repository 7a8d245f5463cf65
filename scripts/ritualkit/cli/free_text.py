"""Argument parsing for commands whose text may come before, between or after their flags."""

from __future__ import annotations

import argparse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Parser(argparse.ArgumentParser):
    """argparse fills a list of `words` from one unbroken run only. This adds the later ones."""

    dashed_words = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        parsed, extra = super().parse_known_args(args, namespace)
        if not hasattr(parsed, "words"):
            return parsed, extra
        at = extra.index("--") if "--" in extra else len(extra)
        flags = [word for word in extra[:at] if self._is_flag(word)]
        parsed.words += [word for word in extra[:at] if word not in flags] + extra[at + 1 :]
        return parsed, flags

    def _is_flag(self, word: str) -> bool:
        start = "--" if self.dashed_words else "-"
        return word.startswith(start) and word != "-" and len(word.split()) == 1


def allow(parser: argparse.ArgumentParser, *, dashed_words: bool = False) -> None:
    """For a parser that exists already. Its subcommands' parsers follow it."""
    parser.__class__ = Parser
    vars(parser)["dashed_words"] = dashed_words
