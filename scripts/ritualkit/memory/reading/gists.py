"""Short forms of memory's texts: one line, of a bounded size."""

from __future__ import annotations

from ritualkit.core import markdown
from ritualkit.memory.reading import headings

_LABELS = ("**agent:**", "**user:**", "**type:**", "**date:**")
_LIGHT = "**lightweight:**"
_SUMMARIES = ("summary", "what we did", "what was done", "what happened")
_ENOUGH = 2000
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
    prose = _prose(log)
    light = _light([line for _, line in markdown.outside(log.split("\n"))])
    body = [
        (heading, line)
        for heading, line in prose
        if not line.lower().startswith(_LABELS) and not heading.startswith("memory reference")
    ]
    summary = [line for heading, line in body if heading.startswith(_SUMMARIES)]
    sections = [line for heading, line in body if not heading.startswith("session")]
    chosen = light or summary or sections or [line for _, line in body] or [label(log, "user")]
    return _joined(chosen).replace("**", "")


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


def _light(lines: list[str]) -> list[str]:
    """The `**Lightweight:**` paragraph, which may be wrapped."""
    found: list[str] = []
    for line in lines:
        if found and (not line.strip() or line.startswith(("#", "**"))):
            break
        if found or line.lower().startswith(_LIGHT):
            found.append(line if found else line[len(_LIGHT) :])
    return found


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
    return " ".join(lines[:100]).strip()[:_ENOUGH]
