"""Where this copy of the kit keeps its skills, templates and scripts."""

import os

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_IN_WHEEL = os.path.join(PACKAGE, "_kit")

IS_INSTALLED = os.path.isdir(_IN_WHEEL)
ROOT = _IN_WHEEL if IS_INSTALLED else os.path.dirname(os.path.dirname(PACKAGE))

# How messages and skills spell the command. It needs no installation, from a repository's root.
COMMAND = ".ritual/scripts/ritual"


def path(*parts: str) -> str:
    return os.path.join(ROOT, *parts)


def is_hook_command(text: str) -> bool:
    """Whether `text` holds a hook command that this release, or an earlier one, generated."""
    return "ritual hook " in text and (COMMAND in text or "alias.ritual=" in text)
