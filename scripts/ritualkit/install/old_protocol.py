"""The lines by which agent-memory loads its protocol and its whole memory into every session.

Each becomes a comment where it stands, so that uninstall can restore it whatever else has been
edited since. The imports of the team's own `instructions.md` and `vision.md` stay.
"""

import re

from ritualkit.core import markdown
from ritualkit.core.text import Text
from ritualkit.install.plan import BlockedError, Plan

_PROTOCOL = "memory/PROTOCOL.md"
_FILES = ("CLAUDE.md", "GEMINI.md", "AGENTS.md")
_IMPORT = re.compile(r"[ \t]*@(\./)?memory/(PROTOCOL|continuity)\.md[ \t]*")
# Its paragraphs that send the agent to the protocol, by their start and end. One that someone has
# written on is theirs.
_POINTER = re.compile(
    r"This project uses the agent-memory shared memory system\. .{,200} discovery shim\."
    r"|The (protocol|hub) and core memory files are imported below, .{,400} per the protocol\."
    r"|(Read|Follow|Read and follow) \[?`?memory/PROTOCOL\.md`?(\]\(\S+\))?( first)?\."
)
# An `@` is spelled out, since not every client ignores an import in a comment.
_OPEN, _CLOSE, _AT = "<!-- ritual:retired ", " -->", "(import) "
_RETIRED = re.compile(f"{_OPEN}([^\r\n]*){_CLOSE}")


def retire(plan: Plan) -> None:
    sources = {path: source for path in _FILES if (source := _read(plan, path))}
    texts = " ".join(source.raw for source in sources.values())
    if "agent-memory" not in texts and _PROTOCOL not in texts:
        return
    for path, source in sources.items():
        if (raw := _retired(source.raw)) != source.raw:
            plan.write(path, source.encode(raw))
            plan.note(
                f"{path} no longer loads agent-memory's protocol or all of its memory. If you "
                "added rules of your own to that protocol, move them to AGENTS.md."
            )


def restore(plan: Plan) -> None:
    for path in _FILES:
        if (source := _read(plan, path)) and _OPEN in source.raw:
            raw = _RETIRED.sub(lambda found: found[1].replace(_AT, "@"), source.raw)
            plan.write(path, source.encode(raw))


def _retired(raw: str) -> str:
    pieces = re.split(r"(\r\n|\r|\n)", raw)
    lines = pieces[::2]
    paragraphs: list[list[int]] = [[]]
    for index, line in markdown.outside(lines):
        if _IMPORT.fullmatch(line):
            pieces[2 * index] = _comment(line)
        elif line.strip() and not line.startswith(("@", "#", "<!--")):
            paragraphs[-1].append(index)
        else:
            paragraphs.append([])
    for paragraph in paragraphs:
        if _POINTER.fullmatch(" ".join(lines[index].strip() for index in paragraph)):
            for index in paragraph:
                pieces[2 * index] = _comment(lines[index])
    return "".join(pieces)


def _comment(line: str) -> str:
    return _OPEN + line.replace("@", _AT) + _CLOSE


def _read(plan: Plan, path: str) -> Text | None:
    try:
        return plan.read(path)
    except BlockedError:
        return None
