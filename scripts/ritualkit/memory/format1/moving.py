"""Moves facts between the live memory and the archive, and keeps the archive's index."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable

from ritualkit.memory.format1 import archive_index, placing
from ritualkit.memory.format1.draft import Draft
from ritualkit.memory.reading import documents, gists
from ritualkit.memory.reading.bullets import Bullet
from ritualkit.memory.reading.documents import Document

DECISIONS, THREADS = "Key Decisions", "Open Threads"
# Starts the archive's subheadings, so that a fact can return to the section it came from.
_FROM = "From "
_SUMMARY_BYTES = 90


def place(draft: Draft, fact_id: str, lines: list[str], section: str) -> str:
    """Add a block to the live memory. Gives the file that holds it."""
    if section == THREADS and _has_thread_files(draft):
        path = draft.places.thread(fact_id)
        if draft.document(path) is None:
            draft.put(placing.append(documents.parse(path, ""), lines))
            return path
    draft.put(placing.insert(draft.continuity, section, lines))
    return draft.places.continuity


def archive(draft: Draft, faded: list[Bullet], today: str) -> None:
    """Each block moves unchanged, so two branches that archive one fact write the same lines."""
    if not faded:
        return
    quarter = f"{today[:4]}-Q{(int(today[5:7]) + 2) // 3}"
    path = f"{draft.places.archive}/{quarter}.md"
    lines, section = [f"## Archived {today}"], ""
    for fact in faded:
        if section != (section := fact.section or THREADS):
            lines += ["", f"### {_FROM}{section}"]
        lines += ["", *_whole(draft, fact)]
    target = draft.document(path) or documents.parse(path, f"# Archive {quarter}\n")
    draft.put(placing.append(target, lines))
    index(draft, [(fact, path) for fact in faded])
    remove(draft, faded)


def bring_back(
    draft: Draft, returning: list[Bullet], fields: Callable[[Bullet], dict[str, str]]
) -> None:
    for fact in returning:
        block = documents.parse(fact.path, "\n".join(placing.standalone(fact)))
        block = placing.set_fields(block, [(block.facts[-1], fields(fact))])
        place(draft, fact.id, block.lines, THREADS if fact.thread else _origin(draft, fact))
    unindex(draft, {fact.id for fact in returning})
    remove(draft, returning)


def remove(draft: Draft, gone: list[Bullet]) -> None:
    for path, group in by_path(gone).items():
        document = draft.home(group[0])
        if draft.places.is_thread(path) and len(document.facts) == len(group):
            draft.delete(path)
        else:
            draft.put(placing.remove(document, group))


def index(draft: Draft, archived: list[tuple[Bullet, str]]) -> None:
    """Add a row for each fact and archive file, unless the fact has one."""
    document = draft.document(draft.places.index) or documents.parse(
        draft.places.index, "# Archive Index\n"
    )
    rows = archive_index.rows(document)
    listed = {row.id for row in rows}
    cells = [_cells(fact, path) for fact, path in archived if fact.id not in listed]
    if not cells:
        return
    if rows and rows[-1].in_table:
        lines = ["| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in cells]
    else:
        lines = ["- " + " — ".join(row) for row in cells]
    if not rows:
        draft.put(placing.append(document, lines))
        return
    end = _row_end(document, rows[-1].start)
    draft.put(document.replaced([(end, end, lines)]))


def unindex(draft: Draft, ids: set[str]) -> None:
    """Drop these facts' rows, and any row that a union merge has doubled."""
    document = draft.document(draft.places.index)
    if document is None:
        return
    seen, edits = set(), list[tuple[int, int, list[str]]]()
    for row in archive_index.rows(document):
        end = _row_end(document, row.start)
        content = tuple(document.lines[row.start : end])
        if row.id in ids or content in seen:
            edits.append((row.start, end, []))
        seen.add(content)
    draft.put(document.replaced(edits))


def by_path(found: Iterable[Bullet]) -> dict[str, list[Bullet]]:
    groups: dict[str, list[Bullet]] = {}
    for fact in found:
        groups.setdefault(fact.path, []).append(fact)
    return groups


def reason(fact: Bullet) -> str:
    if successors := fact.links("superseded-by"):
        return f"superseded by {successors[0]}"
    return "superseded" if fact.superseded else "faded"


def _cells(fact: Bullet, path: str) -> list[str]:
    summary = gists.clip(fact.text.replace("<!--", "&lt;!--"), _SUMMARY_BYTES)
    return [fact.id, summary, reason(fact), os.path.basename(path)]


def _row_end(document: Document, start: int) -> int:
    """A bullet may be wrapped."""
    end = start + 1
    while (line := "".join(document.lines[end : end + 1]))[:1] == " " and line.strip():
        end += 1
    return end


def _whole(draft: Draft, fact: Bullet) -> list[str]:
    """A thread's file is deleted, so any other text in it moves too."""
    document = draft.home(fact)
    if draft.places.is_thread(fact.path) and len(document.facts) == 1:
        return "\n".join(document.lines).strip("\n").split("\n")
    return placing.standalone(fact)


def came_from(draft: Draft, fact: Bullet) -> str:
    """The section in which an archived fact stood, if the archive says."""
    headings = draft.home(fact).headings
    above = bisect_left(headings, fact.start, key=lambda heading: heading.start)
    title = headings[above - 1].title if above else ""
    return title.removeprefix(_FROM) if title.startswith(_FROM) else ""


def _origin(draft: Draft, fact: Bullet) -> str:
    title = came_from(draft, fact)
    return title if title and placing.heading_for(draft.continuity, title) else DECISIONS


def _has_thread_files(draft: Draft) -> bool:
    """Git keeps no empty folder, so the pointer in the Open Threads section also tells."""
    if os.path.isdir(os.path.join(draft.root, draft.places.threads)):
        return True
    continuity = draft.continuity
    section = continuity.section(THREADS)
    return section is not None and any(
        "open-threads" in line
        for block in continuity.blocks
        if section.start < block.start < section.end and not block.footers
        for line in continuity.lines[block.start : block.end]
    )
