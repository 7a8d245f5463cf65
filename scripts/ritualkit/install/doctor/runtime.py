"""What every hook needs: git, Python, and a kit that starts and is the one that is running."""

import os
import platform
import re

from ritualkit import __version__
from ritualkit.core import files, kit, process
from ritualkit.core.errors import RitualError
from ritualkit.core.git import KIT_FOLDER, Repo
from ritualkit.install import manifest
from ritualkit.install.doctor import probe
from ritualkit.install.doctor.report import Results
from ritualkit.install.plan import Plan

_OLDEST_GIT = "2.38"
RESTORE = f"Restore the kit with `git checkout HEAD -- {KIT_FOLDER}`."


def fatal_fault(repo: Repo) -> str | None:
    """What leaves nothing else to check."""
    try:
        manifest.require(Plan(repo))
        repo.git("rev-parse", "--git-dir")
    except RitualError as error:
        return str(error)
    return None


def launcher_fault(repo: Repo) -> str | None:
    """Hooks use the Python that activation remembered, and so does `help`."""
    fault = probe.fault(repo, ["sh", kit.COMMAND, "help"], "usage: ritual")
    if fault is None:
        return None
    if "RITUAL_PYTHON" in fault:  # The launcher's own message has the remedy.
        return f"the hooks find {fault}."
    return f"{kit.COMMAND} does not start ({fault}). {RESTORE}"


def check(repo: Repo, launcher_fault: str | None) -> Results:
    git = re.search(r"\d+(\.\d+)+", process.run(["git", "--version"]).text)
    if git is None:
        raise RitualError("`git --version` gives no version.")
    problems = [launcher_fault or _mode_fault(repo) or _rule_fault(repo), _mismatch(repo)]
    if _numbers(git[0]) < _numbers(_OLDEST_GIT):
        problems.append(f"git {git[0]} is too old. Install git {_OLDEST_GIT} or later.")
    for problem in filter(None, problems):
        yield "problem", problem
    if not any(problems):
        yield "ok", f"Ritual {__version__}, Python {platform.python_version()}, git {git[0]}"


def _mismatch(repo: Repo) -> str | None:
    committed = manifest.require(Plan(repo)).version
    if committed == __version__:
        return None
    if files.is_inside(repo.path(KIT_FOLDER), kit.ROOT):
        return f"{KIT_FOLDER}/ mixes the versions {__version__} and {committed}. {RESTORE}"
    return version_fault(__version__, committed)


def version_fault(running: str, committed: str) -> str:
    is_newer = _numbers(running) > _numbers(committed)
    upgrade = "upgrade the repository with `ritual init`" if is_newer else "upgrade your own copy"
    return (
        f"this is Ritual {running}, and {KIT_FOLDER}/ holds version {committed}. "
        f"Use `{kit.COMMAND}` here, or {upgrade}."
    )


def _mode_fault(repo: Repo) -> str | None:
    """Hooks start the launcher through `sh`, but the skills tell agents to run it."""
    if os.access(repo.path(kit.COMMAND), os.X_OK):
        return None
    return f"agents cannot run {kit.COMMAND}. Run `chmod +x {kit.COMMAND}`, and commit that."


def _rule_fault(repo: Repo) -> str | None:
    """No probe reaches the rules, which a bad merge or a formatter may have broken."""
    folder = f"{KIT_FOLDER}/scripts/ritualkit/hooks/agent"
    for name in sorted(files.listing(repo.path(folder))):
        try:
            if name.endswith(".py"):
                compile(files.read(repo.path(folder, name)) or b"", name, "exec")
        except (SyntaxError, ValueError) as error:
            return f"{folder}/{name} is damaged: {error}. {RESTORE}"
    return None


def _numbers(version: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,9}", version)]
