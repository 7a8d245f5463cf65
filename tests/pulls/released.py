"""Modules of 0.1.0, to compare with."""

import types

import pytest

from tests.support.paths import PROJECT
from tests.support.sandbox import run


def module(name, **imported):
    """`imported` stands in for what the module takes from the rest of that kit."""
    shown = run("git", "show", f"c1ef7b9:scripts/ritualkit/{name}.py", cwd=PROJECT)
    if shown.returncode:
        pytest.skip("this clone does not have the history of 0.1.0")
    made = types.ModuleType("released")
    vars(made).update(imported)
    exec(shown.stdout.replace("from ritualkit.", "#"), vars(made))
    return made
