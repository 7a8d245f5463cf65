"""What a review leaves to an agent or a human."""

from collections import Counter

from ritualkit.memory.format1 import cadence, decay
from ritualkit.memory.policy import Policy
from ritualkit.memory.reading import bullets
from ritualkit.memory.reading.bullets import Bullet
from ritualkit.memory.reading.store import Files
from ritualkit.memory.reading.usage import Usage

CLOSED_THREAD_LINES = 6


def needed(memory: Files, usage: Usage, policy: Policy) -> dict[str, list[str]]:
    """For each kind of question, the ids (or for stubs, the stems) that raise it."""
    live = memory.live
    copies = Counter(fact.id for fact in live + memory.archived)
    return {
        "stubs": usage.stubs,
        "long_closed_threads": [fact.id for fact in live if _is_long_closed(fact)],
        "stale_threads": [fact.id for fact in live if decay.is_stale_thread(fact, usage, policy)],
        "invariants_due": _invariants_due(memory, usage, policy),
        "core_candidates": [fact.id for fact in live if _may_be_core(fact, usage, policy)],
        "differing_copies": [fact_id for fact_id, number in copies.items() if number > 1],
    }


def _is_long_closed(fact: Bullet) -> bool:
    written = sum(1 for line in fact.lines if line.strip()) - 1  # Less the footer.
    return fact.thread == bullets.CLOSED and written > CLOSED_THREAD_LINES


def _invariants_due(memory: Files, usage: Usage, policy: Policy) -> list[str]:
    stamp = cadence.find_stamp(memory.continuity.source.plain, cadence.INVARIANTS)
    since = cadence.sessions_since(stamp, usage.sessions)
    if not cadence.is_due(since, policy.verify_invariants_every):
        return []
    vision = memory.vision.facts if memory.vision else []
    return [fact.id for fact in memory.live + vision if fact.invariant]


def _may_be_core(fact: Bullet, usage: Usage, policy: Policy) -> bool:
    """Reviews are not counted anywhere, so the sessions that they stand for are."""
    is_old = usage.age(fact.created) >= policy.core_min_reviews * policy.review_every
    is_used = usage.uses(fact.id) >= policy.core_min_uses
    return policy.enabled and decay.can_fade(fact) and not fact.thread and is_old and is_used
