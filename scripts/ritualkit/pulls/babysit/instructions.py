"""Which remarks the babysitter obeys, and which call for a human."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ritualkit.pulls.babysit import comments
from ritualkit.pulls.babysit.lease import Record
from ritualkit.pulls.github.conversation import Conversation, Remark

_ADDRESSED = re.compile(r"@babysitter(?![\w-])[\s:,]*", re.IGNORECASE)
# The whole comment: "merge abc1234 once the docs are fixed" approves nothing.
_APPROVAL = re.compile(r"merge(?:\s+`?([0-9a-f]+)`?)?[.!]?", re.IGNORECASE)


class Instruction(NamedTuple):
    """`approved_sha` is set where it `asks_to_merge`, and may, and names exactly one commit."""

    id: int
    text: str
    approved_sha: str | None
    author: str
    asks_to_merge: bool


class Objection(NamedTuple):
    reason: str
    detail: str


class Feedback(NamedTuple):
    instructions: list[Instruction]
    objections: list[Objection]
    approved: list[str]

    @property
    def to_do(self) -> list[Instruction]:
        return [item for item in self.instructions if not item.asks_to_merge]


def read(
    talk: Conversation,
    record: Record,
    may_write: Callable[[str], bool],
    approvers: tuple[str, ...] | None,
    commits: list[str],
) -> Feedback:
    handoffs = [
        comment
        for comment in talk.comments
        if comment.id == record.handoff.comment
        or (comments.is_handoff(comment.text) and may_write(comment.author))
    ]
    receipt = (record.handoff.comment, record.handoff.at)
    last, since = max([receipt, *((comment.id, comment.at) for comment in handoffs)])
    objections = list(_about_reviews(talk, since))
    objections += (
        Objection("edited hand-off", c.url) for c in handoffs if c.id == last and c.edited
    )
    found: list[Instruction] = []
    for comment in (c for c in talk.comments if c.id > last and c.id not in record.handled):
        if comment.bot or not _ADDRESSED.match(comment.text) or not may_write(comment.author):
            if not comment.bot and comment.author != talk.viewer:
                objections.append(Objection("review comments", _cite(comment)))
        elif comment.edited:
            # Anyone with write access can edit it. Nor can it be skipped: it may say "wait".
            objections.append(Objection("edited instruction", _cite(comment)))
        else:
            found.append(_instruction(comment, approvers, commits))
    # Whatever is asked for after an approval overtakes it.
    newest = max([0, *record.handled, *(item.id for item in found if not item.asks_to_merge)])
    approved = [item.approved_sha for item in found if item.approved_sha and item.id > newest]
    return Feedback(found, objections, approved)


def _instruction(
    comment: Remark, approvers: tuple[str, ...] | None, commits: list[str]
) -> Instruction:
    approval = _APPROVAL.fullmatch(_ADDRESSED.sub("", comment.text, count=1))
    prefix = (approval[1] or "").lower() if approval else ""
    named = [commit for commit in commits if len(prefix) >= 7 and commit.startswith(prefix)]
    allowed = approvers is None or comment.author.lower() in approvers
    sha = named[0] if allowed and len(named) == 1 else None
    return Instruction(comment.id, comment.text, sha, comment.author, bool(approval))


def _about_reviews(talk: Conversation, since: str) -> Iterator[Objection]:
    for review in talk.opinions:
        if review.state == "CHANGES_REQUESTED":
            yield Objection("changes requested", _cite(review))
    for thread in talk.threads:
        people = [remark for remark in thread.remarks if not remark.bot]
        if not thread.resolved and thread.remarks and (people or thread.longer):
            yield Objection("unresolved threads", _cite((people or thread.remarks)[0]))
    approvals = {r.author: r.at for r in talk.opinions if r.state == "APPROVED"}
    for review in talk.reviews:
        for_us = review.author != talk.viewer or _ADDRESSED.match(review.text)
        standing = review.at >= since and review.at > approvals.get(review.author, "")
        if review.state == "COMMENTED" and review.text and not review.bot and for_us and standing:
            yield Objection("review comments", _cite(review))


def _cite(remark: Remark) -> str:
    return f"{remark.author}, {remark.url}"
