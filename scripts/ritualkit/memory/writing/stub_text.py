"""The text of a stub: a head, one entry per commit, and an empty references section."""

import re
from collections.abc import Iterable

from ritualkit import secrets
from ritualkit.core import markdown
from ritualkit.memory import stubs
from ritualkit.memory.writing import sessions

# The key of an entry written before its commit had a hash, or whose hash an amend has ended.
PENDING = "pending"
_PENDING_LINE = "Commit — the one that adds this log"
_SUMMARY = "**Lightweight:** auto-captured"
_REFERENCES = "## Memory References"
_NO_REFERENCES = "(none — auto-stub;"
_MAX_SUBJECT = 200


def entry(short_hash: str, subject: str, diffstat: str) -> str:
    subject = " ".join(subject.split())[:_MAX_SUBJECT].replace("<!--", "&lt;!--")
    return _entry(f"Commit `{short_hash}` — {_masked(subject)}".rstrip(" —"), diffstat)


def pending_entry(diffstat: str) -> str:
    return _entry(_PENDING_LINE, diffstat)


def render(moment: float, first_entry: str) -> str:
    return (
        f"{sessions.title(moment)}\n\n{stubs.AGENT_LINE}\n"
        f"{_SUMMARY} at a commit that had no log; the summary is still owed.\n\n"
        f"{first_entry}{_REFERENCES}\n{_NO_REFERENCES} enrich it with `ritual log`)\n"
    )


def entries(stub: str) -> dict[str, str]:
    """Each entry's text, by its short hash or `PENDING`. Notes between entries are no part."""
    lines = stub.split("\n")
    prose = [(index, line) for index, line in markdown.outside(lines) if line.strip()]
    ends = [index for index, _ in prose[1:]] + [len(lines)]
    return {
        key: "\n".join(lines[start:end]) + "\n" * (end < len(lines))
        for (start, line), end in zip(prose, ends, strict=False)
        if (key := _key(line))
    }


def find(stub: str, commit: str) -> str | None:
    """The entry for a full hash, or for `PENDING`."""
    return next((text for key, text in entries(stub).items() if commit.startswith(key)), None)


def add(stub: str, new_entry: str) -> str:
    lines = stub.split("\n")
    at = next((i for i, line in markdown.outside(lines) if line.startswith(_REFERENCES)), None)
    if at is None:
        return f"{stub.rstrip()}\n\n{new_entry}"
    return "\n".join([*lines[:at], new_entry + lines[at], *lines[at + 1 :]])


def without_hash(old_entry: str) -> str:
    return _PENDING_LINE + "\n" + old_entry.partition("\n")[2]


def notes(stub: str) -> str:
    """Whatever someone has typed into a stub."""
    for old_entry in entries(stub).values():
        stub = stub.replace(old_entry, "")
    ours = ("# Session", "**Agent:** (auto-stub", _SUMMARY, _REFERENCES, _NO_REFERENCES)
    return _without(stub.split("\n"), ours).strip()


def _without(lines: Iterable[str], starts: tuple[str, ...]) -> str:
    return "\n".join(line for line in lines if not line.startswith(starts))


def _entry(first_line: str, diffstat: str) -> str:
    stat = _masked(diffstat.rstrip()) if "@" in diffstat else diffstat.rstrip()
    return f"{first_line}\n\n{markdown.fenced(stat)}\n\n"


def _masked(content: str) -> str:
    """Our own stub must not trip the secret check."""
    return secrets.mask(content, personal=True)


def _key(line: str) -> str:
    if line.rstrip() == _PENDING_LINE:
        return PENDING
    found = re.match(r"Commit `([0-9a-f]{4,})`", line)
    return found[1] if found else ""
