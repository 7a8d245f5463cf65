"""Everything that the next step depends on, read at one time."""

import functools
import hashlib
from typing import NamedTuple

from ritualkit.pulls.babysit import blocking, ci, feedback, rounds, update
from ritualkit.pulls.babysit.feedback import Feedback
from ritualkit.pulls.babysit.lease import Record
from ritualkit.pulls.babysit.sitter import Sitter
from ritualkit.pulls.github import conversation, queue
from ritualkit.pulls.github.conversation import Conversation
from ritualkit.pulls.github.pull import Pull
from ritualkit.pulls.risk import gate, verdicts
from ritualkit.pulls.risk.policy import Policy


class Queued(NamedTuple):
    """How a head that the babysitter put in the merge queue is getting on."""

    # Why it is no longer there, if it is not.
    removal: str
    seconds_unmoved: float


class Snapshot(NamedTuple):
    pull: Pull
    policy: Policy
    record: Record
    talk: Conversation
    feedback: Feedback
    plan: update.Plan
    ci: ci.Report
    gate: gate.Gate
    verdict: verdicts.Verdict | None
    queued: Queued | None
    # For how long a reviewer has been waited for.
    seconds_waited: float

    @property
    def approved(self) -> bool:
        return bool(self.feedback.approvals)

    @property
    def grounds(self) -> str:
        """What a merge would rest on: an approval, or the body that gate and judge read."""
        body = self.pull.body.encode("utf-8", "replace")
        return "approval" if self.approved else hashlib.sha256(body).hexdigest()[:16]

    def evidence(self) -> dict[str, str]:
        """What a comment shows, by its heading."""
        score = f" (risk {self.gate.risk}, limit {self.gate.limit})" if self.gate.limit else ""
        flaky = "\nfailed jobs were run again once" if self.record.rerun == self.pull.head else ""
        return {
            "CI": self.ci.describe() + flaky,
            "Rounds": rounds.describe(self.record),
            "Gate": "\n".join((self.gate.verdict + score, *self.gate.reasons)),
            "Judge": self.verdict.describe() if self.verdict else "",
        }


def read_feedback(sitter: Sitter, talk: Conversation, record: Record) -> Feedback:
    pull = sitter.pull
    may_write = functools.cache(functools.partial(conversation.may_write, sitter.github, pull.slug))
    commits = sitter.history.commits(sitter.base.commit, pull.head) + record.heads

    def covers(moment: str, commit: str) -> bool:
        # Against another base, the same commit is another change.
        # The record sees each change of base while we babysit, and GitHub's timeline those before.
        same_base = record.base in ("", pull.base_branch) and moment >= record.base_since
        return same_base and moment > talk.retargeted and sitter.is_same_change(commit)

    found = feedback.Reader(talk, record, sitter.policy, may_write, commits, covers).read()
    return found._replace(
        objections=[*blocking.objections(pull, sitter.policy), *found.objections],
        requests=[] if pull.push_barrier else found.requests,
    )


def read_plan(sitter: Sitter) -> update.Plan:
    """Where the base wants signed commits, a rebase would replace them with our own."""
    plan = update.plan(sitter.history, sitter.base.commit, sitter.pull.head)
    signed = plan.plan != update.NONE and sitter.history_rules.signatures
    return plan._replace(plan=update.MERGE, signed=True) if signed else plan


def take(sitter: Sitter, record: Record) -> Snapshot:
    pull, proposal, plan = sitter.pull, sitter.proposal, read_plan(sitter)
    report = ci.read(sitter, sitter.policy.wait_minutes)
    talk = sitter.read_conversation()
    return Snapshot(
        pull,
        sitter.policy,
        record,
        talk._replace(merge_queue=talk.merge_queue or sitter.rules.merge_queue),
        read_feedback(sitter, talk, record),
        plan,
        report,
        gate.decide(proposal, private=pull.private),
        verdicts.recorded(sitter.repo, proposal),
        _queued(sitter, talk) if record.has_queued(pull.head) else None,
        sitter.github.now() - record.waiting_since if record.waiting_since else 0,
    )


def _queued(sitter: Sitter, talk: Conversation) -> Queued:
    if talk.in_queue:
        return Queued("", sitter.watch("queue", [talk.in_queue]))
    # A merge takes it out of the queue too, and may have happened since the first request.
    sitter.pull = sitter.read_pull()
    is_open = sitter.pull.state == "open"
    return Queued(queue.removal(sitter.github, sitter.pull) if is_open else sitter.pull.state, 0)
