"""Whether one client's hooks are installed, reach the kit, and will be allowed to run."""

import functools
import json
import os
import shutil

from ritualkit.core import journal, kit, text
from ritualkit.core.errors import RitualError
from ritualkit.core.git import KIT_FOLDER, Repo
from ritualkit.install.doctor import documents, probe
from ritualkit.install.doctor.report import Results
from ritualkit.vendors import events, trust
from ritualkit.vendors.base import Vendor
from ritualkit.vendors.trust.base import Inspector, Machine

_SYNC = f"Run `{kit.COMMAND} sync`."


def check(repo: Repo, vendor: Vendor, runnable: bool) -> Results:
    try:
        fault = _wiring_fault(repo, vendor) or (runnable and _probe_fault(repo, vendor))
    except RitualError as error:
        yield "problem", str(error)
        return
    if fault:
        yield "problem", fault
    for status, message in _consent(repo, vendor):
        if status == "problem" or (runnable and not fault):
            yield status, message


def is_wired(repo: Repo, vendor: Vendor) -> bool:
    try:
        return vendor.is_wired(functools.partial(_read, repo))
    except text.UnreadableError:
        return False


def _wiring_fault(repo: Repo, vendor: Vendor) -> str | None:
    if vendor.hook_file.endswith(".json"):
        documents.load(repo.path(vendor.hook_file), vendor.hook_file)
    read = functools.partial(_read, repo)
    missing = [hook for hook in vendor.hooks if not vendor.installed_command(hook, read)]
    if len(missing) == len(vendor.hooks):
        state = "has no hooks of Ritual's" if read(vendor.hook_file) else "is missing"
        return f"{vendor.hook_file} {state}. {_SYNC}"
    return f"{vendor.hook_file} has no hook for {', '.join(missing)}. {_SYNC}" if missing else None


def _probe_fault(repo: Repo, vendor: Vendor) -> str | None:
    hook, payload = vendor.probe_payload(repo.root)
    command = vendor.installed_command(hook, functools.partial(_read, repo)) or ""
    stdin = json.dumps(payload).encode()
    logged = journal.entries(repo, journal.ERRORS)[-1:]
    fault = probe.fault(repo, ["sh", "-c", command], events.PROBE_ANSWER, stdin)
    if fault is None:
        return None
    # A hook keeps its own failure quiet, and logs it.
    for entry in set(journal.entries(repo, journal.ERRORS)[-1:]) - set(logged):
        fault = entry.partition(": ")[2][:300]
    return (
        f"the {hook} hook in {vendor.hook_file} does not answer ({fault}). "
        f"Undo any change to that entry or to {KIT_FOLDER}/, then run `{kit.COMMAND} sync`."
    )


def _consent(repo: Repo, vendor: Vendor) -> Results:
    """A step not yet taken is a problem only for someone who has the client, and uses it."""
    inspector, machine = trust.INSPECTORS.get(vendor.name), _machine(repo)
    if inspector is None:
        unknown = f"whether {vendor.title} lets them run cannot be seen from outside it"
        yield "note", " ".join([f"hooks answer; {unknown}.", *vendor.user_steps])
        return
    obstacles, absence = list(inspector.obstacles(machine)), _absence(vendor, inspector, machine)
    problems = [found for found in obstacles if not (found.pending and absence)]
    for found in problems:
        yield "problem", f"{found.cause}. {found.remedy}"
    if not obstacles:
        yield "ok", "hooks answer"
    elif not problems:
        steps = "".join(f"\n{found.remedy}" for found in obstacles)
        yield "note", f"hooks answer; {absence}. To use it:{steps}"


def _absence(vendor: Vendor, inspector: Inspector, machine: Machine) -> str | None:
    if not inspector.was_used(machine):
        return f"{vendor.title} has not been used on this machine"
    return None if shutil.which(inspector.PROGRAM) else f"`{inspector.PROGRAM}` is not on PATH"


def _machine(repo: Repo) -> Machine:
    parent, name = os.path.split(repo.common_dir)
    main_root = parent if name == ".git" else repo.root
    return Machine(repo.root, main_root, os.path.expanduser("~"), os.environ, documents.load)


def _read(repo: Repo, relative: str) -> str | None:
    source = text.read(repo.path(relative), relative)
    return source.plain if source else None
