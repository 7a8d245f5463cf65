"""Turns what someone typed into a fact's id and lines. Their text stays text."""

import re
import textwrap
import unicodedata
from collections.abc import Container

from ritualkit.core import markdown
from ritualkit.core.errors import RitualError

# The only ids that every reader of the format finds in a log.
ID = r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+"
FILLERS = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be by did do does for from how i in is it of on or our that the "
        "this to was we were what when where which why with",
    )
)
_CHECKBOX = r"(?m)^([^\S\n]*(?:(?:[-*+]|\d+[.)])[^\S\n]+)?)(\[[ \xa0xX]\])"
_MAX_ID = 80
_ID_WORDS = 4


def checked_id(fact_id: str) -> str:
    if len(fact_id) > _MAX_ID or not re.fullmatch(ID, fact_id):
        raise RitualError(
            f"`{fact_id[:_MAX_ID]}` cannot be an id. Use two or more lower-case words joined by "
            f"hyphens, such as `batch-size-500`, within {_MAX_ID} characters."
        )
    return fact_id


def id_for(content: str, taken: Container[str]) -> str:
    plain = unicodedata.normalize("NFKD", content[:400]).encode("ascii", "ignore").decode()
    words = [word[:16] for word in re.findall("[a-z0-9]+", plain.lower()) if word not in FILLERS]
    words = words[:_ID_WORDS] or ["1"]
    base = "-".join(words if len(words) > 1 and words[0][0].isalpha() else ["note", *words])
    number, fact_id = 1, base
    while fact_id in taken:
        number += 1
        fact_id = f"{base}-{number}"
    return fact_id


def cleaned(content: str) -> str:
    """LF line ends, no control characters, and no code fence left open."""
    content = re.sub(r"\r\n?|[\v\f\x1c-\x1e\x85\u2028\u2029]", "\n", content)
    content = re.sub(r"[\0-\x08\x0e-\x1f\x7f]", "", content.encode("utf-8", "replace").decode())
    lines = [line.rstrip() for line in textwrap.dedent(content).strip().split("\n")]
    while unclosed := [fence.start for fence in markdown.fences(lines) if not fence.closed]:
        lines[unclosed[0]] = re.sub(r"([`~])", r"\\\1", lines[unclosed[0]])
    return "\n".join(lines)


def paragraph(content: str) -> list[str]:
    """Lines to indent under a bullet. Nothing in them reads as a footer or a checkbox."""
    content = cleaned(content)
    if not content:
        raise RitualError("the text is empty. Say it in a sentence.")
    content = re.sub(r"<!--(?=\s*(?i:id)\s*:|(?!.*-->))", "&lt;!--", content)
    content = re.sub(_CHECKBOX, r"\1\\\2", content)
    return [f"  {line}".rstrip() for line in content.split("\n")]


def bullet(content: str, box: str = "") -> list[str]:
    """`box` is `[ ] ` or `[x] ` for a thread."""
    first, *rest = paragraph(re.sub(r"^\s*[-*] +(\[[ xX]\] +)?(?=\S)", "", content))
    if first.lstrip().startswith(("```", "~~~")) or not first.strip(" -*_"):
        return [f"- {box}Note:", first, *rest]
    return [f"- {box}{first.lstrip()}", *rest]


def footer(fact_id: str, today: str, tier: str, supersedes: str = "") -> str:
    link = f" | supersedes: {supersedes}" if supersedes else ""
    fields = f"id: {fact_id} | created: {today} | last_used: {today} | uses: 1 | tier: {tier}"
    return f"  <!-- {fields}{link} -->"
