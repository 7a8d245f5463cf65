"""From a snapshot to the next action. `next` shows the answer, and `merge` is bound by it."""

from typing import NamedTuple

from ritualkit.pulls.babysit import rounds, update
from ritualkit.pulls.babysit.snapshot import Snapshot
from ritualkit.pulls.github import checks
from ritualkit.pulls.outcomes import CONFLICT_IN_CODE, OUT_OF_ROUNDS

INSTRUCTION, UPDATE, FIX, WAIT = "instruction", "update", "fix", "wait"
JUDGE, MERGE, HANDOFF = "judge", "merge", "handoff"
# A busy base moves faster than CI runs. After this many updates, only needed ones are made.
MAX_UPDATES = 3


class Step(NamedTuple):
    action: str
    why: str
    # The heading of a hand-off.
    reason: str = ""


def decide(now: Snapshot, *, freshen: bool = True) -> Step:
    """Without `freshen`, a base that has moved on matters only where GitHub says that it does."""
    step = _people(now) or _base(now, freshen) or _checks(now) or _stacks_and_queues(now)
    step = step or (None if now.approved else _risk(now)) or _github(now)
    if step and step.action in (UPDATE, FIX) and (barrier := now.pull.push_barrier):
        return Step(HANDOFF, f"{step.why}, and the babysitter does not push there", barrier)
    if step:
        return step
    return Step(MERGE, "the owner approved this commit" if now.approved else "gate and judge agree")


def _people(now: Snapshot) -> Step | None:
    # Instructions come first, because a hand-off voids every one that is older than itself.
    if now.feedback.to_do:
        return Step(INSTRUCTION, f"{now.feedback.to_do[0].author} left an instruction")
    if now.record.halt:
        return Step(HANDOFF, "fixing is not getting anywhere", now.record.halt)
    if objections := now.feedback.objections:
        listed = "\n".join(f"{item.reason}: {item.detail}" for item in objections)
        return Step(HANDOFF, listed, objections[0].reason)
    if now.pull.draft:
        return Step(HANDOFF, "the pull request is not marked ready for review", "draft")
    if now.pull.fork and not now.approved:
        return Step(HANDOFF, "code from a fork merges only when its commit is approved", "fork")
    return None


def _base(now: Snapshot, freshen: bool) -> Step | None:
    if now.plan.compare in ("identical", "behind"):
        return Step(HANDOFF, "the base has every commit of this branch already", "nothing to merge")
    if now.plan.plan == update.NONE:
        return None
    if now.plan.conflicts:
        return Step(UPDATE, f"the branch conflicts with {now.pull.base_branch}")
    # An update makes a new commit, which an approval of this one would not cover.
    wanted = freshen and not now.approved and not now.pull.push_barrier
    if now.pull.merge_state == "behind" or (wanted and now.record.updates < MAX_UPDATES):
        return Step(UPDATE, f"{now.pull.base_branch} has moved on")
    return None


def _checks(now: Snapshot) -> Step | None:
    status = now.ci.status
    if status == checks.RED:
        spent = len(now.record.rounds) >= rounds.MAX_ROUNDS
        if spent and not rounds.is_open(now.record, now.pull.head):
            return Step(HANDOFF, "CI is still red", OUT_OF_ROUNDS)
        return Step(FIX, "CI is red")
    if status == checks.PENDING:
        return Step(WAIT, "CI has not finished")
    if status == checks.STALLED:
        return Step(HANDOFF, "a check has been pending for too long", status)
    return (
        Step(HANDOFF, "nothing has tested this commit", status) if status == checks.NONE else None
    )


def _stacks_and_queues(now: Snapshot) -> Step | None:
    if now.talk.merge_queue:
        return Step(HANDOFF, f"{now.pull.base_branch} takes merges through a queue", "merge queue")
    if now.talk.stacked:
        others = ", ".join(f"#{number}" for number in now.talk.stacked)
        return Step(HANDOFF, f"{now.pull.branch} is the base of {others}", "stacked PRs")
    if now.pull.in_stack:
        return Step(HANDOFF, "merging part of a stack merges all below it", "stacked PRs")
    return None


def _risk(now: Snapshot) -> Step | None:
    unused = "".join(
        f"\ncomment {item.id} does not approve this head: it must name it, come from someone who "
        "may approve, and follow every other instruction"
        for item in now.feedback.instructions
        if item.asks_to_merge
    )
    if resolved := now.record.resolved_in_code(now.pull.head):
        why = f"nobody has reviewed how {', '.join(resolved)} was resolved"
        return Step(HANDOFF, why + unused, CONFLICT_IN_CODE)
    if now.gate.reasons:
        return Step(HANDOFF, f"the gate wants a human{unused}", "risk gate")
    if now.verdict is None:
        return Step(JUDGE, "no verdict is recorded for this head, base and body")
    if not now.verdict.agrees:
        return Step(HANDOFF, f"there is no agreement from a judge{unused}", "judge disagrees")
    if now.gate.limit is not None and (now.verdict.risk or 0) > now.gate.limit:
        return Step(HANDOFF, f"the judge puts the risk above the limit{unused}", "judge disagrees")
    return None


def _github(now: Snapshot) -> Step | None:
    """An administrator's token might merge past these, so GitHub is not left to refuse them."""
    if now.pull.merge_state == "blocked":
        return Step(HANDOFF, "a rule of the base, such as a required review, is not met", "blocked")
    if now.pull.mergeable is False or now.pull.merge_state in ("dirty", "behind"):
        return Step(HANDOFF, f"GitHub calls the branch {now.pull.merge_state}", "blocked")
    return None
