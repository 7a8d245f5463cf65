"""Finds credentials and personal data in text. Nothing here ever gives out a value.

    for finding in secrets.findings("memory/sessions/2031-03-04-091500.md", log): ...
    if hits := secrets.scan(text):
        raise RefusalError(f"line {hits[0].line} holds {hits[0].category}. {secrets.REMEDY}")
    comment = secrets.mask(output)

Time is linear: a pattern runs only on the lines that hold one of its cheap literal clues.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ritualkit.core.findings import Finding
from ritualkit.core.words import count
from ritualkit.secrets import assignments, other_shapes, scope

CODE = "secret-material"
WAIVER = "lint:allow-secret-material"
MASK = "(REDACTED)"
REMEDY = f"Replace it with {MASK}, or add `{WAIVER}` to the line if it is harmless."

# Folds case and makes every digit a zero, so that clues can be looked for with `in`.
_FOLD = bytes.maketrans(
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZ123456789", b"abcdefghijklmnopqrstuvwxyz" + b"0" * 9
)
_PUBLIC_ADDRESS = (
    r"(?i)no[-_.]?reply|do[-_.]?not[-_.]?reply|^git@|[@.]example\.[a-z.]+$"
    r"|\.(example|test|invalid|localhost|local|internal|png|jpe?g|svg|gif|webp|js|service)$"
)
# Homes that are nobody's, and a web site's `/home/index.html` or `/Users/42`.
_SHARED_HOMES = (
    r"(?i).*[/\\](runner|user|username|vsts_azpcontainer|linuxbrew|node|shared|public"
    r"|about|account|activity|dashboard|feed|help|inbox|index|login|logout|me|news|notifications"
    r"|overview|profile|search|settings|sign[_-]?(in|up|out)|timeline|welcome"
    r"|\d+|[\w.-]+\.(html?|php|aspx?|css|[jt]sx?|vue|json|md|png|svg))"
)
# What is called a route or a page just before, or is requested, is no folder either.
_WEB_PATH_BEFORE = (
    r"(?:\b(?i:routes?|urls?|page|screen|endpoint|href|(?:redirect|navigate|link)(?:s|ed|d)? to)"
    r"|\b(?:GET|POST|PUT|PATCH|DELETE))[ :=`'\"(]{1,4}\Z"
)
# Payment providers publish these for tests. Most others show by their repeated digits.
_TEST_CARDS = (
    r"40000\d+|4012888888881881|4917610000000000|5200828282828210|5105105105105100"
    r"|2223003122003222|378282246310005|371449635398431|378734493671000|6011000990139424"
    r"|6011981111111113|3056930009020004|30569309025904|38520000023237|36227206271667"
    r"|3566002020360505|3530111333300000|\d*(?:(\d)\1{7}|(\d\d)\2{4}|(\d{4})\3{2})\d*"
)
_CARD_BRANDS = r"4\d{12}(\d{3}){0,2}|(5[1-5]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[068]\d{12}"
_KEY_BLOCK = (
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:[^-]*+(?:-(?!----)[^-]*+)*-----END [A-Z0-9 ]{0,50}-----|(?:\s++[\w+/=]{16,}+)*)"
)


class Hit(NamedTuple):
    """`line` counts from 1, and `start:end` is the value's slice of the text."""

    category: str
    line: int
    start: int
    end: int


class _Shape(NamedTuple):
    category: str
    clues: tuple[str, ...]
    pattern: str
    confirm: Callable[[str], object] = bool
    # A match counts for nothing if the text just before it ends like this.
    unless_after: str | None = None


def _is_card(number: str) -> bool:
    digits = number.replace(" ", "").replace("-", "")
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    passes_luhn = sum(sum(divmod(product, 10)) for product in weighted) % 10 == 0
    is_card = passes_luhn and bool(re.fullmatch(_CARD_BRANDS, digits))
    return is_card and not re.fullmatch(_TEST_CARDS, digits)


_CREDENTIALS = (
    _Shape("aws-access-key-id", ("akia", "asia"), r"(?<![A-Z\d])A[KS]IA[A-Z\d]{16}(?![A-Z\d])"),
    _Shape(
        "github-token",
        ("_",),
        r"gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}",
    ),
    _Shape("gitlab-token", ("glpat-",), r"glpat-[\w-]{20,}"),
    _Shape("slack-token", ("xox",), r"xox[abeprs]-[A-Za-z\d-]{10,}"),
    _Shape("google-api-key", ("aiza",), r"(?<![A-Za-z\d+])AIza[\w-]{35,}"),
    _Shape("jwt", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{4,}"),
    _Shape(
        "credential-assignment",
        ("@",),
        r"://[^\s:/@]{0,64}+:(?P<value>[^\s/@]{8,256}+)@",
        assignments.is_url_password,
    ),
)
_PERSONAL = (
    _Shape(
        "email",
        ("@",),
        r"(?<![\w.+/-])[\w.+-]{1,64}+@(?:[A-Za-z\d-]{1,63}+\.){1,8}[A-Za-z]{2,24}(?![\w-])",
        lambda address: not re.search(_PUBLIC_ADDRESS, address),
    ),
    _Shape("ssn", ("000-00-0000",), r"(?<![\w-])(?!000)\d{3}-\d\d-\d{4}(?![\w-])"),
    _Shape("phone-e164", ("+0000000000",), r"(?<![\w+])\+[1-9]\d{9,14}(?!\w)"),
    _Shape(
        "payment-card",
        ("0" * 13, "0000 0000", "0000-0000"),
        r"(?<![\w./#-])(?:\d{13,19}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?![\w-])",
        _is_card,
    ),
    _Shape(
        "home-path",
        ("/home/", "users"),
        r"(?:(?<![\w.~}])/(?:home|Users)/|(?:\b[A-Za-z]:|/c)[\\/]{1,2}Users[\\/]{1,2})\w[\w.-]*",
        lambda path: not re.fullmatch(_SHARED_HOMES, path.rstrip(".")),
        _WEB_PATH_BEFORE,
    ),
)
PERSONAL = tuple(shape.category for shape in _PERSONAL)
_CLUES = tuple((clue, shape) for shape in _CREDENTIALS + _PERSONAL for clue in shape.clues)


def scan(text: str, *, personal: bool = True) -> list[Hit]:
    """What the text holds, in order, but for waived lines. `personal=False`: credentials only."""
    hits = _hits(text, personal)
    if not hits or WAIVER not in text:
        return hits
    waived = {number for number, line in enumerate(text.split("\n"), 1) if WAIVER in line}
    return [hit for hit in hits if hit.line not in waived]


def places(hits: list[Hit]) -> str:
    """The first few, for a message. Empty if there are none."""
    return ", ".join(dict.fromkeys(f"{hit.category} on line {hit.line}" for hit in hits[:5]))


def mask(text: str, *, personal: bool = False) -> str:
    """The text with each credential replaced. Meant for publishing, so no waiver holds."""
    pieces, kept_from = [], 0
    for hit in _hits(text, personal):
        if hit.start >= kept_from:
            pieces += [text[kept_from : hit.start], MASK]
        kept_from = max(kept_from, hit.end)
    return "".join(pieces) + text[kept_from:]


def findings(path: str, text: str, *, in_memory: bool = True, known: str = "") -> list[Finding]:
    """One per category, but for values that `known` holds. Personal data counts in memory only."""
    if path.lower().endswith(".properties"):
        text = other_shapes.with_equals_signs(text)
    by_category: dict[str, list[Hit]] = {}
    for hit in scan(text, personal=in_memory):
        value = text[hit.start : hit.end]
        is_label = scope.is_translation(path) and not re.search(r"\d", value)
        if not (is_label and hit.category == assignments.CATEGORY) and value not in known:
            by_category.setdefault(hit.category, []).append(hit)
    return [
        Finding(CODE, "warning", path, hits[0].line, _message(hits, in_memory))
        for hits in by_category.values()
    ]


def _message(hits: list[Hit], in_memory: bool) -> str:
    category = hits[0].category
    message = f"{category}: {count(len(hits), 'hit')}, first on line {hits[0].line}. "
    if category not in PERSONAL:
        message += "Rotate it if it was ever pushed. "
    if in_memory:
        return message + REMEDY
    return (
        f"{message}Use a reference such as ${{NAME}}. If it is harmless, add `{WAIVER}` "
        f"to the line, or list the file in {scope.IGNORE_FILE}."
    )


def _hits(text: str, personal: bool) -> list[Hit]:
    text = text.replace("\xa0", " ")
    folded = text.encode("ascii", "replace").translate(_FOLD).decode()
    spans = {*assignments.find(text, folded), *assignments.find_in_lists(text, folded)}
    if "-----begin" in folded:
        spans.update((*m.span(), "private-key-block") for m in re.finditer(_KEY_BLOCK, text))
    for clue, shape in _CLUES:
        if clue in folded and (personal or shape.category not in PERSONAL):
            spans.update(_matches(shape, clue, text, folded))
    hits, line, counted = [], 1, 0
    for start, end, category in sorted(spans):
        line += text.count("\n", counted, start)
        counted = start
        hits.append(Hit(category, line, start, end))
    return hits


def _matches(shape: _Shape, clue: str, text: str, folded: str) -> Iterator[tuple[int, int, str]]:
    pattern = re.compile(shape.pattern)
    group = pattern.groupindex.get("value", 0)
    at = folded.find(clue)
    while at >= 0:
        end = folded.find("\n", at)
        end = len(text) if end < 0 else end
        for match in pattern.finditer(text, folded.rfind("\n", 0, at) + 1, end):
            before = text[max(0, match.start() - 24) : match.start()]
            is_excused = shape.unless_after and re.search(shape.unless_after, before)
            if not is_excused and shape.confirm(match[group]):
                yield *match.span(group), shape.category
        at = folded.find(clue, end)
