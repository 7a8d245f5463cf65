"""Whether one client's hooks are installed, reach the kit, and will be allowed to run."""

import functools
import json
import os
import shutil

from ritualkit.core import kit, text
from ritualkit.core.errors import RitualError
from ritualkit.core.git import Repo
from ritualkit.install.doctor import documents, probe
from ritualkit.install.doctor.report import NOT_RUN, Results
from ritualkit.vendors import events, trust
from ritualkit.vendors.base import Vendor
from ritualkit.vendors.trust.base import Machine

_SYNC = f"Run `{kit.COMMAND} sync`."


def check(repo: Repo, vendor: Vendor, runnable: bool) -> Results:
    try:
        fault = _wiring_fault(repo, vendor) or (runnable and _probe_fault(repo, vendor))
    except RitualError as error:
        fault = str(error)
    if fault:
        yield "problem", fault
    elif not runnable:
        yield "unchecked", NOT_RUN
    else:
        yield from _consent(repo, vendor)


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
    fault = probe.fault(repo, ["sh", "-c", command], events.PROBE_ANSWER, stdin)
    return fault and (
        f"the {hook} hook in {vendor.hook_file} does not reach the kit ({fault}). "
        f"Run `{kit.COMMAND} sync`; if that changes nothing, run this again to see the hook's error."
    )


def _consent(repo: Repo, vendor: Vendor) -> Results:
    """A step not yet taken is a problem only for someone who has the client, and uses it."""
    inspector, machine = trust.INSPECTORS.get(vendor.name), _machine(repo)
    if inspector is None:
        unknown = f"whether {vendor.title} will run them cannot be seen from outside it"
        yield "note", " ".join([f"hooks answer; {unknown}.", *vendor.user_steps])
        return
    obstacles = list(inspector.obstacles(machine))
    if not inspector.was_used(machine):
        absence = f"{vendor.title} was never used on this machine"
    elif not shutil.which(inspector.PROGRAM):
        absence = f"`{inspector.PROGRAM}` is not on PATH"
    else:
        absence = ""
    problems = [found for found in obstacles if not (found.pending and absence)]
    for found in problems:
        yield "problem", f"{found.cause}. {found.remedy}"
    if not obstacles:
        yield "ok", "hooks answer"
    elif not problems:
        steps = " ".join(found.remedy for found in obstacles)
        yield "note", f"hooks answer; {absence}. To use it: {steps}"


def _machine(repo: Repo) -> Machine:
    parent, name = os.path.split(repo.common_dir)
    main_root = parent if name == ".git" else repo.root
    return Machine(repo.root, main_root, os.path.expanduser("~"), os.environ, documents.load)


def _read(repo: Repo, relative: str) -> str | None:
    source = text.read(repo.path(relative), relative)
    return source.plain if source else None
