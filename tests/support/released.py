"""Ritual 0.1.0, built from this project's history. Without that history, the test skips."""

import functools
import json
import subprocess
import sys
import tempfile
import types
from pathlib import Path

import pytest

from tests.support.paths import DEV_CACHE, PROJECT
from tests.support.sandbox import run

COMMIT = "c1ef7b9e63244228c7d3f6aed3e7d3fe03650d8e"
VERSION = "0.1.0"
_CONTENTS = ("scripts", "skills", "templates", ".githooks", "LICENSE", "pyproject.toml")


def kit():
    """The folder of its checkout. It is shared, so change nothing in it."""
    if not _is_in_history():
        pytest.skip(f"this clone lacks the commit of {VERSION}; `git fetch --unshallow` gets it")
    folder = DEV_CACHE / f"released-{COMMIT[:12]}"
    if not folder.exists():
        _unpack(folder)
    return folder


def launcher():
    return kit() / "scripts/ritual"


def ritual(sandbox, *args, **options):
    """Run one of its commands in a sandbox."""
    return sandbox.run(launcher(), *args, **options)


def enable(sandbox, *flags):
    """Run its init and commit the result, with no hook firing for that commit."""
    ritual(sandbox, "init", *flags, check=True)
    sandbox.git("add", "-A")
    sandbox.git("-c", "core.hooksPath=/dev/null", "commit", "-q", "-m", f"Enable Ritual {VERSION}")
    return sandbox


def ask(source, *args):
    """The JSON that some Python source prints, when its `ritualkit` is the released one."""
    env = {"PYTHONPATH": str(kit() / "scripts")}
    done = run(sys.executable, "-c", source, *args, cwd=kit(), env=env, check=True)
    return json.loads(done.stdout)


def module(name):
    """One of its modules, for functions that need nothing from the rest of that kit."""
    source = (kit() / f"scripts/ritualkit/{name}.py").read_text()
    made = types.ModuleType("released")
    exec(source.replace("from ritualkit.", "#"), vars(made))
    return made


@functools.cache
def _is_in_history():
    return run("git", "cat-file", "-e", f"{COMMIT}^{{commit}}", cwd=PROJECT).returncode == 0


def _unpack(folder):
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        command = ["git", "archive", "--prefix=kit/", COMMIT, *_CONTENTS]
        archive = subprocess.check_output(command, cwd=PROJECT)
        subprocess.run(["tar", "-x"], input=archive, cwd=scratch, check=True)
        try:
            Path(scratch, "kit").rename(folder)
        except OSError:
            if not folder.exists():  # If it does, a parallel test run was first.
                raise
