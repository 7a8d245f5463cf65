"""The rules by which facts fade. Lint reports by them and review acts on them."""

from ritualkit.memory import stems
from ritualkit.memory.policy import Policy
from ritualkit.memory.reading.bullets import OPEN, Bullet
from ritualkit.memory.reading.usage import Usage


def can_fade(fact: Bullet) -> bool:
    return not (fact.superseded or fact.invariant or fact.pinned)


def idle(fact: Bullet, usage: Usage) -> int:
    """Sessions since its last use, or since its creation if no log references it."""
    since_use = usage.idle(fact.id)
    if since_use is not None:
        return since_use
    # No log can reference an id without a hyphen, so their silence says nothing.
    return usage.age(fact.created) if "-" in fact.id or fact.pinned else 0


def tier(fact: Bullet, usage: Usage, policy: Policy) -> str:
    """The label that a live fact should carry."""
    if fact.superseded:
        return "superseded"
    if not can_fade(fact) or not usage.uses(fact.id):
        return fact.tier
    is_young = stems.is_dated(fact.created) and usage.age(fact.created) <= policy.working_window
    if is_young and usage.uses(fact.id) <= 1:
        return "working"
    return "active" if idle(fact, usage) <= policy.active_window else "archive-candidate"


def refreshed(fact: Bullet, usage: Usage, policy: Policy) -> dict[str, str]:
    """The derived fields that the footer has and that are out of date, with their right values."""
    right = {"tier": tier(fact, usage, policy)}
    last = usage.last_session(fact.id)
    if last and not (fact.superseded or fact.invariant):
        right["uses"] = str(usage.uses(fact.id))
        if stems.is_dated(last):
            right["last_used"] = last[:10]
    stored = fact.fields
    return {key: new for key, new in right.items() if stored.get(key, new).lower() != new}


def has_faded(fact: Bullet, usage: Usage, policy: Policy) -> bool:
    return can_fade(fact) and idle(fact, usage) > policy.archive_window


def is_due_for_archive(fact: Bullet, usage: Usage, policy: Policy) -> bool:
    """For a live fact."""
    return fact.superseded or has_faded(fact, usage, policy)


def is_due_back(fact: Bullet, usage: Usage, policy: Policy) -> bool:
    """For an archived fact: a log references it within the archive window."""
    since_use = usage.idle(fact.id)
    return not fact.superseded and since_use is not None and since_use <= policy.archive_window


def is_stale_thread(fact: Bullet, usage: Usage, policy: Policy) -> bool:
    is_open = fact.thread == OPEN and not fact.superseded
    return is_open and idle(fact, usage) > policy.thread_stale_window
