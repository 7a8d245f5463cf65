"""Everything that the next step depends on, read at one time."""

import functools
from typing import NamedTuple

from ritualkit.pulls.babysit import ci, instructions, rounds, update
from ritualkit.pulls.babysit.instructions import Feedback
from ritualkit.pulls.babysit.lease import Record
from ritualkit.pulls.babysit.sitter import Sitter
from ritualkit.pulls.github import conversation
from ritualkit.pulls.github.conversation import Conversation
from ritualkit.pulls.github.pull import Pull
from ritualkit.pulls.risk import gate, verdicts


class Snapshot(NamedTuple):
    pull: Pull
    record: Record
    talk: Conversation
    feedback: Feedback
    plan: update.Plan
    ci: ci.Report
    gate: gate.Gate
    verdict: verdicts.Verdict | None

    @property
    def approved(self) -> bool:
        return self.pull.head in self.feedback.approved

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
    may_write = functools.cache(functools.partial(conversation.may_write, sitter))
    commits = sitter.history.commits(sitter.base.commit, sitter.pull.head)
    return instructions.read(talk, record, may_write, sitter.policy.approvers, commits)


def take(sitter: Sitter, record: Record) -> Snapshot:
    """Comments are read last, so that the least time passes between that and a merge."""
    pull = sitter.pull
    verdict = gate.decide(sitter.proposal, private=pull.private)
    plan = update.plan(sitter.history, sitter.base.commit, pull.head)
    report = ci.read(sitter, sitter.policy.wait_minutes)
    talk = conversation.read(sitter)
    judged = verdicts.recorded(sitter.repo, sitter.proposal)
    return Snapshot(
        pull, record, talk, read_feedback(sitter, talk, record), plan, report, verdict, judged
    )
