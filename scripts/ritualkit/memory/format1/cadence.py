"""When the last review was, and how many sessions it has not seen.

The stamp in `continuity.md` names only the newest log reviewed, so it would hide a log that is
merged in later under an earlier name. A review therefore also writes down what it saw, in
`reviewed.txt`. A record counts only while the stamp names the same log: once someone else moves the
stamp, the stamp alone decides. The commit hook asks here, so few logs are opened.
"""

import os
import re
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from ritualkit.core import markdown, text
from ritualkit.memory import stems, stubs
from ritualkit.memory.policy import Policy
from ritualkit.memory.reading import state_lines, store

REVIEW, INVARIANTS, HARVEST = "last_review", "last_invariant_check", "last_harvest"

_RECORD_HEADER = (
    "# Written by `ritual review`, to notice logs that are merged in later. Safe to delete.\n"
    "# The stamp's log, how many older sessions and older logs there were, the latest sessions.\n"
)
_NAMED_IN_RECORD = 64


class Stamp(NamedTuple):
    """`through` is a stem, or empty where only a date was written."""

    date: str
    through: str = ""

    @property
    def mark(self) -> str:
        """Stems that compare greater than this came after the stamp."""
        return self.through or self.date

    def __str__(self) -> str:
        return f"{self.date} | through {self.through}" if self.through else self.date


class Record(NamedTuple):
    """What a review saw: the latest sessions by name, and the logs before them by number."""

    older_sessions: int
    older_logs: int
    latest: set[str]

    @property
    def first(self) -> str:
        return min(self.latest) if self.older_sessions else ""


def find_stamp(continuity: str, key: str = REVIEW) -> Stamp | None:
    """The stamp in a text with LF line ends. None if it is missing, or says `(none yet)`."""
    lines = continuity.split("\n")
    for index, line in markdown.outside(lines):
        if key in line.lower() and (entry := state_lines.parse(line)) and entry[0] == key:
            wrapped = "".join(more for more in lines[index + 1 : index + 2] if more[:1].isspace())
            return parse_stamp(entry[1] + wrapped)
    return None


def parse_stamp(value: str) -> Stamp | None:
    words = re.findall(r"(?:[^\W_]|-)+", value[:400])
    words = [word for word in words if word.strip("-") not in ("", "sessions", "session", "memory")]
    if not words or not stems.is_dated(words[0]):
        return None
    # The log follows the date directly, or the word "through". Any other one is in a remark.
    places = [0, 1, *(i + 1 for i, word in enumerate(words) if word.lower() == "through")]
    named = [words[i] for i in places if i < len(words)]
    through = next(filter(stems.is_timed, named), "")
    if not through and len(named) > 2 and stems.is_dated(named[2]):
        through = named[2]
    return Stamp(words[0][:10], through)


def read_stamp(root: str, key: str = REVIEW) -> Stamp | None:
    return find_stamp(_read(root, store.Places(root).continuity), key)


def sessions_since_review(root: str, logs: Iterable[str], stub_stems: Container[str]) -> int:
    """For callers that have read every log. `logs` holds all stems, the stubs' too."""
    names = [f"{stem}.md" for stem in logs]
    return sum(1 for _ in _unreviewed(root, names, lambda stem: stem in stub_stems))


def sessions_since(stamp: Stamp | None, sessions: Iterable[str]) -> int:
    """By the stamp alone. `sessions` holds no stubs."""
    return sum(1 for stem in sessions if stamp is None or stem > stamp.mark)


def is_due(sessions: int, every: int) -> bool:
    return sessions >= max(every, 1)


def review_is_due(root: str, policy: Policy, names: list[str]) -> bool:
    """Opens only the logs that decide it. `names` is `stems.names(root)`."""
    unreviewed = _unreviewed(root, names, lambda s: stubs.is_stub_file(root, stems.path(root, s)))
    return any(is_due(count, policy.review_every) for count, _ in enumerate(unreviewed, 1))


def render_record(through: str, logs: Iterable[str], stub_stems: Container[str]) -> str:
    """One line per review, so that git's union merge keeps both branches' records whole."""
    every = sorted(logs)
    sessions = [stem for stem in every if stem not in stub_stems]
    latest = sessions[-_NAMED_IN_RECORD:]
    older = len(sessions) - len(latest)
    fields = [through, str(older), str(every.index(latest[0]) if older else 0), *latest]
    return _RECORD_HEADER + "/".join(fields) + "\n"  # No file name holds a slash.


def find_record(source: str, through: str) -> Record | None:
    found = re.search(rf"(?m)^{re.escape(through)}/(\d{{1,9}})/(\d{{1,9}})/(.*)", source)
    if found is None:
        return None
    return Record(int(found[1]), int(found[2]), set(found[3].strip().split("/")))


def _unreviewed(root: str, names: list[str], is_stub: Callable[[str], bool]) -> Iterator[object]:
    """One item per unreviewed session, lazily."""
    stamp = read_stamp(root)
    mark = stamp.mark if stamp else ""
    record = find_record(_read(root, store.Places(root).reviewed), mark) if mark else None
    start, seen = (record.first, record.latest) if record else (mark, {mark})
    recent = [name for name in names if name >= start]
    for name in recent:
        stem = name[:-3]
        if stems.is_log_name(name) and stem >= start and stem not in seen and not is_stub(stem):
            yield stem
    if record and len(names) - len(recent) > record.older_logs:
        older = [name[:-3] for name in names if name < start and stems.is_log_name(name)]
        if len(older) > record.older_logs:
            yield from range(sum(not is_stub(stem) for stem in older) - record.older_sessions)


def _read(root: str, relative: str) -> str:
    """Lint reports a file that cannot be read. Here it just holds no stamp."""
    try:
        source = text.read(os.path.join(root, relative))
    except text.UnreadableError:
        return ""
    return source.plain if source else ""
