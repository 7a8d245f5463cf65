"""Puts blocks into a document and takes them out, and leaves every other line as it is."""

import re
import textwrap
from collections.abc import Iterable

from ritualkit.core.errors import RitualError
from ritualkit.memory.reading import documents, footers
from ritualkit.memory.reading.bullets import Bullet
from ritualkit.memory.reading.documents import Document
from ritualkit.memory.reading.headings import Heading, name_of


def heading_for(document: Document, title: str) -> Heading | None:
    """By its name, or else by part of it: `decision` finds `Key Decisions`."""
    name = name_of(title)
    main = [section.heading for section in document.sections]
    exact = (heading for heading in main + document.headings if heading.name == name)
    partial = (heading for heading in main if name and f" {name}" in f" {heading.name}")
    return next(exact, None) or next(partial, None)


def insert(document: Document, title: str, lines: list[str]) -> Document:
    """At the end of a heading's own text, before any subheading. A missing section is added."""
    heading = heading_for(document, title)
    if heading is None:
        level = document.sections[-1].heading.level if document.sections else 2
        return append(document, [f"{'#' * level} {title}", "", *lines])
    later = (other.start for other in document.headings if other.start > heading.start)
    limit = next(later, len(document.lines))
    end = limit
    while end > heading.start + 1 and not document.lines[end - 1].strip(" \t-*_"):
        end -= 1
    if end == heading.start + 1 < limit and document.lines[heading.start].lstrip()[0] != "#":
        end += 1  # The heading's underline.
    after = [""] * any(line.strip() for line in document.lines[end : end + 1])
    return _checked(document, document.replaced([(end, end, ["", *lines, *after])]), lines)


def append(document: Document, lines: list[str]) -> Document:
    end = len(document.lines)
    gap = [""] * any(line.strip() for line in document.lines[-1:])
    return _checked(document, document.replaced([(end, end, gap + lines)]), lines)


def remove(document: Document, gone: Iterable[Bullet]) -> Document:
    """A blank line goes with each block, where two would otherwise meet."""
    lines = document.lines
    dropped = {index for fact in gone for index in range(fact.start, fact.end)}
    for end in sorted(index + 1 for index in dropped if index + 1 not in dropped):
        before = end - 1
        while before in dropped:
            before -= 1
        if before >= 0 and not lines[before].strip() and not "".join(lines[end : end + 1]).strip():
            dropped.add(before)
    return document.replaced((index, index + 1, []) for index in dropped)


def set_fields(document: Document, changes: Iterable[tuple[Bullet, dict[str, str]]]) -> Document:
    return document.replaced(
        (fact.footer, fact.footer + 1, [footers.updated(document.lines[fact.footer], fields)])
        for fact, fields in changes
    )


def replace(document: Document, fact: Bullet, lines: list[str]) -> Document:
    edited = document.replaced([(fact.start, fact.end, lines)])
    return _checked(remove(document, [fact]), edited, lines)


def set_entry(document: Document, key: str, value: str) -> Document:
    """A `- **key:** value` line of Project State."""
    if entry := document.entry(key):
        label = re.findall(r"[^:]*:[*_`]*", document.lines[entry.start])[0]
        return document.replaced([(entry.start, entry.end, [f"{label} {value}"])])
    line = f"- **{key}:** {value}"
    if not document.entries:
        return insert(document, "Project State", [line])
    end = document.entries[-1].end
    return document.replaced([(end, end, [line])])


def standalone(fact: Bullet) -> list[str]:
    """Its lines, moved to the margin if it stood under another bullet."""
    if not fact.lines[0][:1].isspace():
        return list(fact.lines)
    return textwrap.dedent("\n".join(fact.lines)).split("\n")


def _checked(before: Document, after: Document, lines: list[str]) -> Document:
    """A stray code fence, old or new, could swallow facts once these lines are in."""
    added = documents.parse(after.path, "\n".join(lines)).facts
    if sorted(f.id for f in after.facts) != sorted(f.id for f in before.facts + added):
        raise RitualError(
            f"{after.path}: this change would hide facts inside a code fence that is not closed. "
            "Close the fence, then run this again."
        )
    return after
