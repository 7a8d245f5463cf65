"""From GitHub's check runs, workflow runs and commit statuses to one answer."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from ritualkit.pulls.github.pull import Required

PASSED, FAILED, PENDING = "passed", "failed", "pending"
GREEN, RED, STALLED, NONE = "green", "red", "CI stalled", "no checks"
# Just after a push, a repository with CI looks like one without.
NO_CHECKS_GRACE = 120
_PASSING = ("success", "neutral", "skipped")


class Check(NamedTuple):
    """`timer` stays the same for as long as one attempt is pending."""

    name: str
    state: str
    timer: str
    detail: str = ""
    url: str | None = None
    app: int | None = None
    # Set for GitHub Actions, whose logs can be read and whose runs can be repeated.
    job: int | None = None
    workflow_run: int | None = None


def gather(
    runs: list[Any], workflows: list[Any], statuses: list[Any], required: Iterable[Required]
) -> list[Check]:
    """`statuses` come newest first."""
    current = _newest(workflows, [(w["workflow_id"], w["event"]) for w in workflows])
    reported = [*_from_runs(runs, workflows, current), *_from_statuses(statuses)]
    missing = [
        Check(name, PENDING, f"required {name}", "required, and has not reported")
        for name, app in dict.fromkeys(required)
        # A status does not say which app set it. GitHub itself checks that when merging.
        if not any(c.name == name and (None in (app, c.app) or app == c.app) for c in reported)
    ]
    return [*reported, *_from_workflows(current, reported), *missing]


def summarise(checks: list[Check], waited: float, limit: float) -> str:
    """`waited` is how long the oldest pending check, or the lack of any, has been watched."""
    states = {check.state for check in checks}
    if FAILED in states:
        return RED
    if not checks:
        return NONE if waited >= min(limit, NO_CHECKS_GRACE) else PENDING
    if PENDING in states:
        return STALLED if waited >= limit else PENDING
    return GREEN


def _newest(items: list[Any], keys: list[Any]) -> list[Any]:
    pairs = sorted(zip(keys, items, strict=True), key=lambda pair: pair[1]["id"])
    return list(dict(pairs).values())


def _state(run: Any) -> str:
    if run["status"] != "completed":
        return PENDING
    return PASSED if run.get("conclusion") in _PASSING else FAILED


def _is_superseded(workflow: Any, current: list[Any]) -> bool:
    """Cancelled in favour of another run of the same workflow, as `concurrency` does."""
    return workflow.get("conclusion") == "cancelled" and any(
        other["workflow_id"] == workflow["workflow_id"] and other.get("conclusion") != "cancelled"
        for other in current
    )


def _from_runs(runs: list[Any], workflows: list[Any], current: list[Any]) -> Iterator[Check]:
    by_suite = {workflow.get("check_suite_id"): workflow for workflow in workflows}

    def workflow_of(run: Any) -> Any:
        return by_suite.get((run.get("check_suite") or {}).get("id", 0))

    def identity(run: Any) -> object:
        # Two workflows may each have a job of this name, and one must not hide the other.
        app, workflow = run.get("app") or {}, workflow_of(run)
        unknown = run.get("check_suite") if app.get("slug") == "github-actions" else None
        source = (workflow["workflow_id"], workflow["event"]) if workflow else str(unknown)
        return app.get("id"), source, run["name"]

    for run in _newest(runs, [identity(run) for run in runs]):
        app, workflow, state = run.get("app") or {}, workflow_of(run), _state(run)
        if workflow and run.get("conclusion") == "cancelled" and _is_superseded(workflow, current):
            continue
        if workflow and state == FAILED and _is_being_repeated(run, workflow, current):
            state = PENDING
        said = ((run.get("output") or {}).get(part) for part in ("title", "summary", "text"))
        yield Check(
            run["name"],
            state,
            f"run {run['id']}",
            "\n".join(filter(None, (run.get("conclusion") or run["status"], *said))),
            run.get("html_url"),
            app.get("id"),
            run["id"] if app.get("slug") == "github-actions" else None,
            workflow["id"] if workflow else None,
        )


def _is_being_repeated(run: Any, workflow: Any, current: list[Any]) -> bool:
    """A failed job stays listed until the next attempt has a job of that name."""
    same = (workflow["workflow_id"], workflow["event"])
    latest = next(w for w in current if (w["workflow_id"], w["event"]) == same)
    again = latest is not workflow or (
        latest.get("run_attempt", 1) > 1
        and (run.get("completed_at") or "") <= (latest.get("run_started_at") or "")
    )
    return _state(latest) == PENDING and again


def _from_workflows(current: list[Any], reported: list[Check]) -> Iterator[Check]:
    """A workflow with jobs still to start, or that failed before it had any."""
    for workflow in current:
        state = _state(workflow)
        shown = any(c.workflow_run == workflow["id"] and c.state == state for c in reported)
        if state != PASSED and not shown and not _is_superseded(workflow, current):
            yield Check(
                workflow.get("name") or workflow["path"],
                state,
                f"workflow {workflow['id']} {workflow.get('run_attempt')}",
                workflow.get("conclusion") or workflow["status"],
                workflow.get("html_url"),
                workflow_run=workflow["id"],
            )


def _from_statuses(statuses: list[Any]) -> Iterator[Check]:
    contexts: dict[str, list[Any]] = {}
    for status in statuses:
        contexts.setdefault(status["context"].lower(), []).append(status)
    for history in contexts.values():
        latest = history[0]
        # Saying "pending" again is not a new attempt; saying it after a result is.
        attempt = list(takewhile(lambda status: status["state"] == "pending", history)) or history
        state = {"success": PASSED, "pending": PENDING}.get(latest["state"], FAILED)
        detail = latest.get("description") or latest["state"]
        timer = f"status {attempt[-1]['id']}"
        yield Check(latest["context"], state, timer, detail, latest.get("target_url"))
