"""Checks for what a review would do, by the rules in `decay`, and for a memory grown too large."""

from collections.abc import Iterator

from ritualkit.core.kit import COMMAND
from ritualkit.core.words import count
from ritualkit.memory import policy
from ritualkit.memory.format1 import agent_memory, cadence, decay
from ritualkit.memory.lint.subject import Problem, Subject
from ritualkit.memory.reading import bullets
from ritualkit.memory.reading.documents import Document

_REVIEW = f"Run `{COMMAND} review`"


def archived_too_early(subject: Subject) -> Iterator[Problem]:
    """An error only where agent-memory has one too, so that adopting its folder breaks no build."""
    return _due_back(subject, by_both=True)


def due_back(subject: Subject) -> Iterator[Problem]:
    return _due_back(subject, by_both=False)


def overdue(subject: Subject) -> Iterator[Problem]:
    for fact in subject.live if subject.knows_usage else ():
        if decay.has_faded(fact, subject.usage, subject.policy):
            yield Problem.of(
                fact,
                f"has not been referenced for {_idle(fact, subject)} "
                f"(archive_window is {subject.policy.archive_window}). {_REVIEW} to archive it.",
            )


def stale_metadata(subject: Subject) -> Iterator[Problem]:
    for fact in subject.live if subject.knows_usage else ():
        if tier := decay.refreshed(fact, subject.usage, subject.policy).get("tier"):
            yield Problem.of(fact, f"has tier `{fact.tier}`, and should have `{tier}`. {_REVIEW}.")


def stale_threads(subject: Subject) -> Iterator[Problem]:
    for fact in subject.live if subject.knows_usage else ():
        if decay.is_stale_thread(fact, subject.usage, subject.policy):
            yield Problem.of(
                fact,
                f"is open, and has not been referenced for {_idle(fact, subject)}. "
                "Ask a human whether to close it; if it stays, reference it in a log.",
            )


def review_overdue(subject: Subject) -> Iterator[Problem]:
    every = subject.policy.review_every
    if subject.knows_limits and cadence.is_due(subject.since_review, every):
        stamp = subject.memory.continuity.entry(cadence.REVIEW)
        yield Problem(
            subject.places.continuity,
            stamp.start + 1 if stamp else 1,
            f"{count(subject.since_review, 'session')} since the last review "
            f"(review_every is {every}). {_REVIEW}.",
        )


def too_many_facts(subject: Subject) -> Iterator[Problem]:
    number = len({fact.id for fact in subject.live if not (fact.invariant or fact.pinned)})
    if subject.knows_limits and number > subject.policy.continuity_max_facts:
        yield _bloat(subject, f"{number} live facts can fade", "continuity_max_facts")


def too_many_lines(subject: Subject) -> Iterator[Problem]:
    number = len(subject.memory.continuity.lines)
    if subject.knows_limits and number > subject.policy.continuity_max_lines:
        yield _bloat(subject, f"The file has {number} lines", "continuity_max_lines")


def long_closed_threads(subject: Subject) -> Iterator[Problem]:
    files = [subject.memory.continuity, *subject.memory.thread_files]
    threads = [(n, file.path, at) for file in files for at, n in closed_narratives(file).items()]
    total, limit = sum(n for n, *_ in threads), subject.policy.closed_narrative_max_lines
    if subject.knows_limits and total > limit:
        _, path, start = max(threads)
        yield Problem(
            path,
            start + 1,
            f"Closed threads fill {total} lines (closed_narrative_max_lines is {limit}). "
            "Shorten each to 3 to 6 lines, this longest one first; the logs keep the story.",
        )


def closed_narratives(file: Document) -> dict[int, int]:
    """Each closed thread's first line, and how many lines it fills with what trails after it."""
    sizes: dict[int, int] = {}
    headings = [heading.start for heading in reversed(file.headings)]
    thread = None
    for block in file.blocks:
        while headings and headings[-1] < block.start:
            headings.pop()
            thread = None
        box = bullets.checkbox(file.lines[block.start])
        if box or (block.is_bullet and block.footers):
            thread = block.start if box == bullets.CLOSED else None
        if thread is not None:
            filled = sum(1 for line in file.lines[block.start : block.end] if line.strip())
            sizes[thread] = sizes.get(thread, 0) + filled
    return sizes


def _due_back(subject: Subject, by_both: bool) -> Iterator[Problem]:
    settled = {fact.id for fact in subject.live} | {f.id for f in subject.archived if f.superseded}
    due = {
        fact.id: fact
        for fact in subject.archived
        if fact.id not in settled and decay.is_due_back(fact, subject.usage, subject.policy)
    }
    if not due or subject.policy.unreadable:
        return
    theirs = agent_memory.recently_referenced(subject.root, subject.policy.archive_window)
    for fact in due.values():
        if (fact.id in theirs) == by_both:
            yield Problem.of(
                fact,
                f"is archived, but {subject.usage.last_session(fact.id)} references it, within "
                f"the archive window. {_REVIEW} to bring it back.",
            )


def _idle(fact: bullets.Bullet, subject: Subject) -> str:
    return count(decay.idle(fact, subject.usage), "session")


def _bloat(subject: Subject, size: str, key: str) -> Problem:
    case = subject.usage, subject.policy
    if any(decay.is_due_for_archive(fact, *case) for fact in subject.live):
        remedy = f"{_REVIEW} to archive what has faded."
    else:
        limits = policy.path(subject.root)
        remedy = f"Nothing has faded, so condense the facts, or raise the limit in {limits}."
    return Problem(
        subject.places.continuity, 1, f"{size} ({key} is {getattr(subject.policy, key)}). {remedy}"
    )
