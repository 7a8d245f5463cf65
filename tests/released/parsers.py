"""Prints the arguments of each command as JSON, for whichever `ritualkit` is on the path."""

import argparse
import json
import sys

from ritualkit.cli import main

MANY = 99
COUNTS = {None: (1, 1), "?": (0, 1), "*": (0, MANY), "+": (1, MANY), "...": (0, MANY)}


class FoundError(BaseException):
    """Carries the parser out, past the kit's own handlers."""


def parser_of(command):
    def stop(parser, *_):
        raise FoundError(parser)

    argparse.ArgumentParser.parse_args = stop
    try:
        main.main([command, "--help"])
    except FoundError as found:
        return found.args[0]
    raise AssertionError(f"there is no command {command}")


def describe(name, parser):
    """Yields each command and subcommand, with its flags by name and its other words by place."""
    arguments, place = {}, 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from describe(f"{name} {word}", inner)
            continue
        fewest, most = COUNTS.get(action.nargs, (action.nargs, action.nargs))
        place += not action.option_strings
        for key in action.option_strings or [f"word {place}"]:
            arguments[key] = {
                "fewest": fewest,
                "most": most,
                "required": bool(action.required if action.option_strings else fewest),
                "choices": action.choices and list(action.choices),
            }
    yield name, arguments


if __name__ == "__main__":
    names = sys.argv[1:] or list(main.COMMANDS)
    print(json.dumps(dict(row for name in names for row in describe(name, parser_of(name)))))
