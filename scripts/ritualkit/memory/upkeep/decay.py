"""The rules by which facts fade. Lint reports by them and review acts on them."""

from __future__ import annotations

from ritualkit.memory.policy import Policy
from ritualkit.memory.reading.facts import OPEN, Fact
from ritualkit.memory.upkeep.usage import Usage, is_date


def can_fade(fact: Fact) -> bool:
    return not (fact.superseded or fact.invariant or fact.pinned)


def idle(fact: Fact, usage: Usage) -> int:
    """Sessions since its last use, or since its creation if no log references it."""
    since_use = usage.idle(fact.id)
    if since_use is not None:
        return since_use
    # No log can reference an id without a hyphen, so their silence says nothing.
    return usage.age(fact.created) if "-" in fact.id or fact.pinned else 0


def tier(fact: Fact, usage: Usage, policy: Policy) -> str:
    """The label that a live fact should carry."""
    if fact.superseded:
        return "superseded"
    if not can_fade(fact) or not usage.uses(fact.id):
        return fact.tier
    is_young = is_date(fact.created[:10]) and usage.age(fact.created) <= policy.working_window
    if is_young and usage.uses(fact.id) <= 1:
        return "working"
    return "active" if idle(fact, usage) <= policy.active_window else "archive-candidate"


def refreshed(fact: Fact, usage: Usage, policy: Policy) -> dict[str, str]:
    """The derived fields that the footer has and that are out of date, with their right values."""
    right = {"tier": tier(fact, usage, policy)}
    last = usage.last_session(fact.id)
    if last and not (fact.superseded or fact.invariant):
        right["uses"] = str(usage.uses(fact.id))
        if is_date(last[:10]):
            right["last_used"] = last[:10]
    stored = fact.fields
    return {key: new for key, new in right.items() if stored.get(key, new).lower() != new}


def has_faded(fact: Fact, usage: Usage, policy: Policy) -> bool:
    return can_fade(fact) and idle(fact, usage) > policy.archive_window


def is_due_for_archive(fact: Fact, usage: Usage, policy: Policy) -> bool:
    """For a live fact."""
    return fact.superseded or has_faded(fact, usage, policy)


def is_due_back(fact: Fact, usage: Usage, policy: Policy) -> bool:
    """For an archived fact: a log references it within the archive window."""
    since_use = usage.idle(fact.id)
    return not fact.superseded and since_use is not None and since_use <= policy.archive_window


def is_stale_thread(fact: Fact, usage: Usage, policy: Policy) -> bool:
    is_open = fact.thread == OPEN and not fact.superseded
    return is_open and idle(fact, usage) > policy.thread_stale_window
