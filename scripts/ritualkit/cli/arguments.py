"""What the commands' argument parsers share."""

from __future__ import annotations

import argparse
import importlib

from ritualkit.core.errors import RitualError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Protocol

    class Command(Protocol):
        def configure(self, parser: argparse.ArgumentParser) -> None: ...

        def run(self, args: argparse.Namespace) -> int: ...


def load(name: str) -> tuple[Command, argparse.ArgumentParser]:
    module = importlib.import_module(f"ritualkit.cli.{name.replace('-', '_')}")
    parser = argparse.ArgumentParser(
        prog=f"ritual {name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # An abbreviation that works today would break with the next flag.
    )
    module.configure(parser)
    return module, parser


def add_format(parser: argparse.ArgumentParser, *more: str) -> None:
    parser.add_argument(
        "--format", choices=["text", "json", *more], default="text", help="default: text"
    )


def unknown(kind: str, word: str, known: Iterable[str]) -> RitualError:
    import difflib

    names = list(known)
    close = difflib.get_close_matches(word, names, n=1)
    hint = f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(names)}."
    return RitualError(f"there is no {kind} `{word}`. {hint}")
