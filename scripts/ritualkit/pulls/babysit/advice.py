"""What `next` prints: the action, the command that starts it, and the facts behind it."""

import shlex

from ritualkit.core import kit
from ritualkit.core.git import KIT_FOLDER
from ritualkit.pulls import outcomes, trust
from ritualkit.pulls.babysit import ci, handoff, merge, snapshot, steps, update
from ritualkit.pulls.babysit.instructions import Instruction
from ritualkit.pulls.babysit.sitter import Sitter
from ritualkit.pulls.babysit.snapshot import Snapshot
from ritualkit.pulls.babysit.steps import Step
from ritualkit.pulls.github import checks

# Clients end a shell command after about two minutes.
_WAIT_SECONDS = 100


def show(instruction: Instruction) -> dict[str, object]:
    return {key: getattr(instruction, key) for key in ("id", "text", "approved_sha", "author")}


def next_action(sitter: Sitter, commit_form: str) -> dict[str, object]:
    pull = sitter.pull
    if pull.state != "open":
        return {"action": "stop", **merge.finish(sitter)}
    record = sitter.lease.read()
    about = {"url": pull.url, "branch": pull.branch, "head": pull.head, "base": pull.base_branch}
    if sitter.lease.is_free(record):
        resuming = handoff.is_retry(sitter, record)
        why = "resume only if the user has asked again" if resuming else "nobody holds the lease"
        command = _command(sitter, "lease", "acquire")
        return {"action": "acquire", "terminal": False, "why": why, "command": command, **about}
    if not sitter.lease.is_mine(record):
        sitter.forget(terminal=True)
        why = f"session {record.session} on {record.host} holds the lease"
        return {"action": "stop", **outcomes.terminal("busy", reason=why, url=pull.url)}
    now = snapshot.take(sitter, record)
    step = steps.decide(now)
    evidence = {k: sitter.mask(v) for k, v in {"Why": step.why, **now.evidence()}.items()}
    sitter.notes.put(pull.head, evidence=evidence, reason=step.reason)
    return {
        "action": step.action,
        "terminal": False,
        **({"reason": step.reason} if step.reason else {}),
        "why": step.why,
        **_details(sitter, now, step, commit_form),
        **about,
        "baseSha": sitter.base.commit,
        "checks": now.ci.status,
        "rounds": len(record.rounds),
        "gate": now.gate.as_json(),
    }


def red(sitter: Sitter, report: ci.Report) -> list[dict[str, object]]:
    """The failures with their logs, which a later hand-off shows too."""
    failures = ci.failures(sitter, report)
    logs = "\n\n".join(f"{failure['name']}:\n{failure['log']}" for failure in failures)
    sitter.notes.put(sitter.pull.head, failing_log=logs)
    return failures


def _details(sitter: Sitter, now: Snapshot, step: Step, commit_form: str) -> dict[str, object]:
    if step.action == steps.INSTRUCTION:
        first = now.feedback.to_do[0]
        return {
            "instruction": show(first),
            "command": _command(sitter, "round", "start", "--op", f"comment-{first.id}"),
            "then": _command(sitter, "owner-comments", "--done", str(first.id)),
        }
    if step.action == steps.FIX:
        return {
            "failing": red(sitter, now.ci),
            "command": _command(sitter, "round", "start"),
            "commitMessage": commit_form,
            "then": _command(sitter, "push"),
        }
    if step.action == steps.UPDATE:
        return {"command": _command(sitter, "update-plan"), "then": _command(sitter, "push")}
    if step.action == steps.HANDOFF and now.ci.status == checks.RED:
        red(sitter, now.ci)
    words = {
        steps.WAIT: ("checks", "--return-after", str(_WAIT_SECONDS)),
        steps.JUDGE: ("judge",),
        steps.MERGE: ("merge", "--sha", now.pull.head),
        steps.HANDOFF: ("handoff", "--reason", step.reason),
    }[step.action]
    return {"command": _command(sitter, *words)}


def _command(sitter: Sitter, *words: str) -> str:
    """It starts from the base's kit if it decides a merge, or the pull request alters the kit."""
    history, base = sitter.history, sitter.base.commit
    start = history.fork_point(base, sitter.pull.head)
    altered = history.entry(start, KIT_FOLDER) != history.entry(sitter.pull.head, KIT_FOLDER)
    own = not altered and words[0] not in ("judge", "merge")
    has_kit = history.entry(sitter.pull.head, KIT_FOLDER)
    launcher = kit.COMMAND if own and has_kit else trust.command(history, base)
    caller = sitter.caller
    chosen = caller.named and caller.session != caller.client_session
    flags = ["--pr", sitter.pull.url, *([f"--session={caller.session}"] if chosen else [])]
    return f"{launcher} pr {shlex.join([*words, *flags])}"


def plan_update(sitter: Sitter) -> dict[str, object]:
    """The holder's conflicts are noted now, so that pushing by hand does not hide them."""
    pull = sitter.pull
    sitter.require_open()
    found = update.plan(sitter.history, sitter.base.commit, pull.head)
    in_code = update.in_code(found.conflicts, sitter.policy)
    if in_code and sitter.lease.is_mine(sitter.lease.read()):
        sitter.update(lambda record: record.expect_conflicts(in_code, pull.head))
    result = update.describe(sitter.history, found, sitter.remote.name, pull.branch)
    if pull.push_barrier:
        result.pop("push", None)
    return result
