"""Reads a pull request's checks, waits for them, and fetches what a failure printed."""

import re
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from ritualkit.pulls.babysit import lease
from ritualkit.pulls.babysit.sitter import Sitter
from ritualkit.pulls.github import checks
from ritualkit.pulls.github.api import GitHubError
from ritualkit.pulls.github.checks import FAILED, PENDING, Check
from ritualkit.pulls.outcomes import DeclinedError, OfflineError

FIRST_PAUSE, LONGEST_PAUSE = 2.0, 30.0
_LOGS_SHOWN, _TAIL_LINES, _TAIL_CHARACTERS = 5, 60, 6000
_LOG_NOISE = re.compile(r"^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z |(\x1b|\^\[)\[[0-9;]*[A-Za-z]", re.M)


class Report(NamedTuple):
    """`patience` is the seconds left before a pending result turns into a stall."""

    status: str
    checks: list[Check]
    patience: float

    def named(self, state: str) -> list[Check]:
        return [check for check in self.checks if check.state == state]

    def describe(self) -> str:
        unfinished = (check for check in self.checks if check.state != checks.PASSED)
        lines = (f"{c.name}: {c.state} ({c.detail.partition(chr(10))[0]})" for c in unfinished)
        return "\n".join((self.status, *lines))


def read(sitter: Sitter, minutes: float) -> Report:
    pull, github = sitter.pull, sitter.github
    # First, so that a workflow is never seen to have failed before the job with its log is.
    workflows = _if_there(sitter, f"actions/runs?head_sha={pull.head}", "workflow_runs")
    runs = github.pages(sitter.route(f"commits/{pull.head}/check-runs"), "check_runs")
    statuses = github.pages(sitter.route(f"commits/{pull.head}/statuses"))
    if pull.mergeable and pull.merge_commit:
        # Some services report on GitHub's trial merge, and then that is what counts.
        statuses = _if_there(sitter, f"commits/{pull.merge_commit}/statuses") + statuses
    required = sitter.base.required + sitter.rules.required
    found = checks.gather(runs, workflows, statuses, required)
    limit = min(minutes * 60, float("inf") if found else checks.NO_CHECKS_GRACE)
    waited = _watch(sitter, [c.timer for c in found if c.state == PENDING] if found else ["none"])
    return Report(checks.summarise(found, waited, limit), found, limit - waited)


def _if_there(sitter: Sitter, route: str, key: str | None = None) -> list[Any]:
    """A server may have no Actions, and a trial merge may be gone. A refusal is still an error."""
    try:
        return sitter.github.pages(sitter.route(route), key)
    except GitHubError as error:
        if error.status in (404, 422):
            return []
        raise


def _watch(sitter: Sitter, timers: list[str]) -> float:
    """How long the oldest of these has been pending, across every call from this clone."""
    now, before = sitter.github.now(), sitter.notes.get(sitter.pull.head).timers
    since = {t: before[t] if isinstance(before.get(t), (int, float)) else now for t in timers}
    sitter.notes.put(sitter.pull.head, timers=since)
    return max(0.0, now - float(min(since.values(), default=now)))


def wait(sitter: Sitter, minutes: float | None, seconds: float) -> Report:
    """Until the checks have a result or stall; but `pending` after `seconds`."""
    deadline, pause = time.monotonic() + seconds, FIRST_PAUSE
    while True:
        sitter.require_open()
        _keep_lease(sitter)
        report = read(sitter, sitter.policy.wait_minutes if minutes is None else minutes)
        left = deadline - time.monotonic()
        if report.status != PENDING or left <= 0:
            return report
        time.sleep(max(0.1, min(pause, left, report.patience)))
        pause = min(pause * 1.5, LONGEST_PAUSE)
        sitter.pull = sitter.read_pull()


def _keep_lease(sitter: Sitter) -> None:
    """A long wait must not cost the holder its lease. Anyone else may watch without one."""
    if sitter.lease_seconds_left() in range(1, lease.SECONDS // 2):
        sitter.update(lambda _: None)


def failures(sitter: Sitter, report: Report) -> list[dict[str, object]]:
    return [
        {"name": c.name, "url": c.url, "log": _log(sitter, c, fetch=index < _LOGS_SHOWN)}
        for index, c in enumerate(report.named(FAILED))
    ]


def _log(sitter: Sitter, check: Check, *, fetch: bool) -> str:
    text = check.detail
    if check.job and fetch:
        try:
            route = sitter.route(f"actions/jobs/{check.job}/logs")
            text = sitter.github.call("GET", route, raw=True).value.decode("utf-8", "replace")
        except (GitHubError, OfflineError) as error:  # Logs come from another host.
            text += f"\n(the log could not be read: {error})"
    return tail(text, sitter.mask)


def tail(log: str, mask: Callable[[str], str]) -> str:
    """The lines up to the last error; what follows that is the runner cleaning up."""
    end = log.rfind("##[error]")
    if end >= 0:
        log = log[:end] + log[end:].partition("\n")[0]
    # Masked before it is cut down, so that no secret loses the part that gives it away.
    lines = mask(_LOG_NOISE.sub("", log[-40 * _TAIL_CHARACTERS :])).splitlines()
    return "\n".join(lines[-_TAIL_LINES:])[-_TAIL_CHARACTERS:]


def rerun(sitter: Sitter) -> list[int]:
    """Run the failed jobs again, once for each head. More often would be rolling dice."""
    head = sitter.pull.head
    hand_off = "Fix the cause, or run `pr handoff --reason 'cannot reproduce'`."
    if sitter.lease.require(sitter.lease.read()).rerun == head:
        raise DeclinedError("already rerun", f"this head's jobs were run again already. {hand_off}")
    failed = read(sitter, sitter.policy.wait_minutes).named(FAILED)
    runs = sorted({check.workflow_run for check in failed if check.workflow_run})
    if not runs:
        raise DeclinedError("nothing to rerun", f"no GitHub Actions job has failed. {hand_off}")
    for run in runs:
        route = sitter.route(f"actions/runs/{run}/rerun-failed-jobs")
        sitter.github.call("POST", route, repeat=False)
        sitter.update(lambda record: setattr(record, "rerun", head))
    return runs
