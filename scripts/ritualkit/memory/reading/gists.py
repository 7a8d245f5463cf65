"""Short forms of memory's texts: one line, of a bounded size."""

from __future__ import annotations

import re

from ritualkit.core import markdown
from ritualkit.memory.reading import headings, labels

_LABELS = tuple(f"**{name}:**" for name in labels.KNOWN)
_LABELLED_PARAGRAPH = rf"(?im)^\*\*(?:{'|'.join(labels.KNOWN)}):\*\*.*(?:\n(?!#+ ).+)*"
_SUMMARIES = ("summary", "what we did", "what was done", "what happened")
_JOINERS = "\u200c\u200d"  # Not printable, but part of Persian words and of emoji.


def clip(content: str, limit: int) -> str:
    """One printable line of at most `limit` bytes, cut at a word where that loses little."""
    line = " ".join(content[: 4 * limit + 400].split())
    if not line.isprintable():
        line = "".join(char if char.isprintable() or char in _JOINERS else "?" for char in line)
    data = line.encode()
    if len(data) <= limit:
        return line
    cut = data[: max(limit - 3, 0)].decode("utf-8", "ignore")
    whole_words = cut.rpartition(" ")[0]
    return (whole_words if len(whole_words) > 0.7 * len(cut) else cut).rstrip(" ,;:") + "…"


def of_log(log: str) -> str:
    """Its one-line form, else its summary, else its first prose, else the user's request."""
    head = labels.of(log)
    if light := head.get("lightweight"):
        return light
    # A formatter may have wrapped the labelled lines, so their whole paragraph is passed over.
    body = _without_references(_prose(re.sub(_LABELLED_PARAGRAPH, "", log, count=1)))
    summary = [line for heading, line in body if heading.startswith(_SUMMARIES)]
    sections = [line for heading, line in body if not heading.startswith("session")]
    chosen = summary or sections or [line for _, line in body]
    if chosen or head.get("user"):
        return _joined(chosen) or head["user"]
    return _joined([line for _, line in _without_references(_prose(log))])


def of_vision(vision: str) -> str:
    """Its prose. The block quotes at the top explain the file, so they are the last resort."""
    lines = [line for _, line in _prose(vision) if "<!--" not in line]
    plain = [line for line in lines if not line.startswith(">")]
    return _joined(plain or [line.lstrip("> ") for line in lines])


def label(log: str, name: str) -> str:
    """The value of a log's `**Agent:**` line, or of another such."""
    start = f"**{name}:**"
    found = (line for line in log.split("\n", 40)[:40] if line.lower().startswith(start))
    return next(found, start)[len(start) :].strip()


def _without_references(prose: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [
        (heading, line)
        for heading, line in prose
        if not line.lower().startswith(_LABELS) and not heading.startswith("memory reference")
    ]


def _prose(content: str) -> list[tuple[str, str]]:
    """Each line of text, with the name of the heading above it."""
    found, under = [], ""
    for index, line in markdown.outside(content.split("\n")):
        if heading := headings.at(index, line):
            under = heading.name
        elif line.strip(" \t-=*_"):
            found.append((under, markdown.after_marker(line).strip()))
    return found


def _joined(lines: list[str]) -> str:
    return " ".join(lines).strip()
