"""Reads `archive/INDEX.md`, which lists archived facts as bullets or as the rows of a table."""

from __future__ import annotations

from ritualkit.memory.reading import facts, fences
from ritualkit.memory.reading.documents import Document


class Row:
    """`index` is its line, from 0. `file` is the archive's name, if the row gives one."""

    def __init__(self, index: int, cells: list[str], in_table: bool) -> None:
        self.index = index
        self.id = cells[0].strip("`*[] ")
        self.file = cells[-1].strip("` ") if cells[-1].strip("` ").endswith(".md") else ""
        self.in_table = in_table


def rows(index: Document) -> list[Row]:
    found: list[Row] = []
    for number, line in fences.outside(index.lines):
        if fences.marker_width(line):
            cells = " ".join(facts.after_marker(line).split()).replace(" - ", " — ").split(" — ")
            found.append(Row(number, cells, in_table=False))
        elif line.startswith("|") and line.strip("|-: "):
            found.append(Row(number, line.strip().strip("|").split("|"), in_table=True))
        elif line.startswith("|") and found and found[-1].index == number - 1:
            found.pop()  # The row above a table's rule is its header.
    return found
