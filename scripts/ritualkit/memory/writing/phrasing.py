"""Turns what someone typed into a fact's id and lines. Their text stays text."""

import hashlib
import re
import textwrap
import unicodedata
from collections.abc import Container, Mapping

from ritualkit.core import markdown
from ritualkit.core.errors import RitualError
from ritualkit.core.kit import COMMAND
from ritualkit.memory import facts
from ritualkit.memory.reading import footers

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
_FENCE = re.compile(r"[\s>*+\d.)-]*+(?:```[^`]*|~~~.*)$")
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
    """Format 1's: the first words, and a number if need be."""
    number, fact_id = 1, _first_words(content)
    while fact_id in taken:
        number += 1
        fact_id = f"{_first_words(content)}-{number}"
    return fact_id


def hashed_id(content: str, taken: Container[str]) -> str:
    """Format 2's. Another branch may add a fact that opens with the same words."""
    seed = " ".join(content.split())
    while True:
        seed = hashlib.sha256(seed.encode()).hexdigest()
        fact_id = f"{_first_words(content)}-{seed[:6]}"
        if re.fullmatch(facts.HASH, seed[:6]) and fact_id not in taken:
            return fact_id


def _first_words(content: str) -> str:
    plain = unicodedata.normalize("NFKD", content[:400]).encode("ascii", "ignore").decode()
    words = [word[:16] for word in re.findall("[a-z0-9]+", plain.lower()) if word not in FILLERS]
    words = words[:_ID_WORDS] or ["1"]
    return "-".join(words if len(words) > 1 and words[0][0].isalpha() else ["note", *words])


def holds_no_facts(section: str) -> RitualError:
    return RitualError(
        f"`{section}` holds no facts. Choose another, or use `{COMMAND} thread open`."
    )


def check_size(content: str) -> None:
    if len(content.encode("utf-8", "replace")) > facts.MAX_BYTES:
        raise RitualError(
            "the text is over a fact's limit of 64 KB. Keep the claim and its reason, and put the "
            "rest in a document that it names."
        )


def body(content: str) -> str:
    """A fact's text as it was typed, but for line ends and control characters."""
    check_size(content)
    if not (content := _printable(content)):
        raise RitualError("the text is empty. Say it in a sentence.")
    return content


def cleaned(content: str) -> str:
    """LF line ends, no control characters, and no code fence left open."""
    lines = _printable(content).split("\n")
    while unclosed := [fence.start for fence in markdown.fences(lines) if not fence.closed]:
        # One that is open hides the next. So that this stays linear, all later ones go with it.
        later = [i for i, line in markdown.outside(lines) if i > unclosed[0] and _FENCE.match(line)]
        for index in {*unclosed, *later}:
            lines[index] = re.sub(r"([`~])", r"\\\1", lines[index])
    return "\n".join(lines)


def _printable(content: str) -> str:
    content = re.sub(r"\r\n?|[\v\f\x1c-\x1e\x85\u2028\u2029]", "\n", content)
    content = re.sub(r"[\0-\x08\x0e-\x1f\x7f]", "", content.encode("utf-8", "replace").decode())
    return "\n".join(line.rstrip() for line in textwrap.dedent(content).strip().split("\n"))


def paragraph(content: str) -> list[str]:
    """Lines to indent under a bullet. Nothing in them reads as a footer or a checkbox."""
    lines = cleaned(body(content)).split("\n")
    for index, line in list(markdown.outside(lines)):
        lines[index] = re.sub(_CHECKBOX, r"\1\\\2", _without_open_comments(line))
    return [f"  {line}".rstrip() for line in lines]


def _without_open_comments(line: str) -> str:
    """Escapes each comment that looks like a footer, or would swallow one. Code stays as it is."""
    last_end = line.rfind("-->")
    in_code = {at for start, end in footers.code_spans(line) for at in range(start, end)}

    def escaped(found: re.Match[str]) -> str:
        is_harmless = found.start() in in_code or (found.start() < last_end and not found[1])
        return found[0] if is_harmless else f"&lt;{found[0][1:]}"

    return re.sub(r"<!--(\s*(?i:id)\s*:)?", escaped, line)


def bullet(content: str, box: str = "") -> list[str]:
    """`box` is `[ ] ` or `[x] ` for a thread."""
    first, *rest = paragraph(re.sub(r"^\s*[-*] +(\[[ xX]\] +)?(?=\S)", "", content))
    if first.lstrip().startswith(("```", "~~~")) or not first.strip(" -*_"):
        return [f"- {box}Note:", first, *rest]
    return [f"- {box}{first.lstrip()}", *rest]


def footer(fact_id: str, today: str, tier: str, more: Mapping[str, str]) -> str:
    fields = f"id: {fact_id} | created: {today} | last_used: {today} | uses: 1 | tier: {tier}"
    given = "".join(f" | {key}: {footer_value(value)}" for key, value in more.items() if value)
    return f"  <!-- {fields}{given} -->"


def footer_value(value: str) -> str:
    if re.search(r"\||-->|\n", value):
        raise RitualError(f"a footer cannot hold `{value}`. Run `{COMMAND} migrate` first.")
    return value
