"""Hands a pull request to a human: one comment, the label, and the lease let go."""

from collections.abc import Callable
from typing import Any

from ritualkit.core.errors import RefusalError
from ritualkit.pulls import outcomes
from ritualkit.pulls.babysit import comments, rounds
from ritualkit.pulls.babysit.lease import Record
from ritualkit.pulls.babysit.sitter import BABYSITTING, NEEDS_HUMAN, Sitter
from ritualkit.pulls.outcomes import DeclinedError
from ritualkit.pulls.risk import verdicts

_ORDER = ("Why", "CI", "Failing log", "Rounds", "Gate", "Judge", "Fix log")


def claim(sitter: Sitter, record: Record, edit: Callable[[Record], object]) -> Record:
    """The lease, renewed. A person with no session may take one that is free."""
    if not sitter.caller.named and sitter.lease.is_free(record):
        sitter.lease.acquire(sitter.caller.host)
    return sitter.lease.update(edit)


def hand_off(sitter: Sitter, reason: str, given: dict[str, str], resume: str) -> dict[str, object]:
    """Safe to run again. What is not `given` comes from the last look at this head."""
    reason = sitter.mask(" ".join(reason.split()))
    record = sitter.lease.read()
    last = record.handoff
    if not record.session and is_retry(sitter, record) and last.reason == reason:
        if last.url:
            sitter.label(NEEDS_HUMAN)
            sitter.forget(terminal=True)
            return outcomes.terminal("handoff", reason=reason, posted=True, comment=last.url)
        record = sitter.lease.acquire(sitter.caller.host, record.term)
    else:
        record = claim(sitter, record, lambda _: None)
    posted = _post(sitter, record, reason, given, resume)
    sitter.label(NEEDS_HUMAN)
    _release(sitter, reason, posted)
    verdicts.forget_unanswered(sitter.repo)
    sitter.notes.clear()
    sitter.forget(terminal=True)
    url = posted["html_url"] if posted else None
    return outcomes.terminal("handoff", reason=reason, posted=bool(url), comment=url)


def is_retry(sitter: Sitter, record: Record) -> bool:
    """Whether the last thing that anyone did was this session's hand-off."""
    last = record.handoff
    return (last.session, last.term) == (sitter.caller.session, record.term)


def _post(sitter: Sitter, record: Record, reason: str, given: dict[str, str], resume: str) -> Any:
    """The comment, or None."""
    pull = sitter.pull
    notes = sitter.notes.get(pull.head)
    seen = dict(notes.evidence) | ({} if notes.reason == reason else {"Why": ""})
    known = seen | {"Failing log": notes.failing_log, "Rounds": rounds.describe(record)} | given
    evidence = {title: sitter.mask(str(known.get(title, ""))) for title in _ORDER}
    body = comments.handoff(reason, evidence, f"{resume} {pull.url}", pull.head)
    try:
        return comments.post_once(sitter, body, f"handoff {record.term} {pull.head[:12]}")
    except RefusalError as error:
        sitter.warnings.append(f"the hand-off is not posted: {error}")
        return None


def _release(sitter: Sitter, reason: str, posted: Any) -> None:
    def close(record: Record) -> None:
        session = sitter.caller.session
        last = record.handoff._replace(session=session, term=record.term, reason=reason, url="")
        if posted:
            last = last._replace(
                comment=posted["id"], at=posted["created_at"], url=posted["html_url"]
            )
        record.handoff = last
        record.expect_conflicts([], sitter.pull.head)
        record.updates = 0
        if posted:
            rounds.reset_after(record, reason)

    try:
        sitter.lease.release(close)
    except DeclinedError:
        # Another session took over meanwhile, and the labels are its to set.
        sitter.label(BABYSITTING)
        sitter.warnings.append("another session has taken over")
    except RefusalError as error:
        sitter.warnings.append(f"the lease is not released, and will expire: {error}")
