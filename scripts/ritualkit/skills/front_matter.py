"""Reads a `SKILL.md` as its author meant it."""

import json
import re
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

_KEY = re.compile(r"([\w-]+):(?:[ \t]+|$)")


class InvalidError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class Parsed(NamedTuple):
    """Scalars are all strings. `repaired` names the keys whose values should have been quoted."""

    fields: dict[str, Any]
    body: str
    source: str
    repaired: list[str]

    def line_of(self, key: str) -> int:
        match = re.search(rf"^{re.escape(key)}:", self.source, re.M)
        return self.source.count("\n", 0, match.start()) + 1 if match else 1

    def lines_of(self, key: str) -> str:
        """A top-level key with its value, as the author wrote them."""
        entry = re.search(
            rf"^{re.escape(key)}[ \t]*:.*(\n([ \t#].*|-( .*)?|[\]}}].*)?$)*", self.source, re.M
        )
        return entry[0].rstrip() if entry else ""


def parse(source: str) -> Parsed:
    handler, trimmed = YAMLHandler(), source.lstrip()
    if not handler.detect(trimmed):
        raise InvalidError(1, "it has no front matter. Start it with name and description in `---`")
    try:
        front, body = handler.split(trimmed)
    except ValueError:
        raise InvalidError(1, "its front matter never ends. Close it with a `---` line") from None
    # Text pasted from a web page has no-break spaces where YAML needs plain ones.
    front, repaired = _repair(re.sub(r"(?m)^( *[\w-]+:)\xa0", r"\1 ", front))
    fields = _load(front)
    if not isinstance(fields, dict):
        raise InvalidError(2, "its front matter is not `key: value` lines. Rewrite it so")
    return Parsed(fields, body, source, repaired)


def _load(front: str) -> object:
    # The base loader leaves `name: 404` and `description: no` as the text they are.
    try:
        return yaml.load(front, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "unreadable characters"
        raise InvalidError(
            mark.line + 1 if mark else 2, f"its front matter is not YAML ({cause}). Correct that"
        ) from None


def _repair(front: str) -> tuple[str, list[str]]:
    """Quote the prose values that YAML rejects or takes for a list, such as `Fix bugs: fast`."""
    entries, repaired = re.split(r"^(?=[\w-]+:|#)", front, flags=re.M), []
    for index, entry in enumerate(entries):
        match = _KEY.match(entry.partition("\n")[0])
        if not match or match[1] not in ("description", "argument-hint", "compatibility"):
            continue
        value = entry[len(match[1]) + 1 :]
        if (_loses_words(value) or not _is_text(entry, match[1])) and not _is_open_quote(value):
            quoted = json.dumps(" ".join(value.split()), ensure_ascii=False)
            entries[index] = f"{match[1]}: {quoted}" + "\n" * entry.count("\n")
            repaired.append(match[1])
    return "".join(entries), repaired


def _loses_words(value: str) -> bool:
    """YAML silently drops the rest after `issue #12`, and a leading `!word` or `&word`."""
    value = re.sub(r"\s#(\s.*|$)|\n#.*", "", value).strip()
    return value[:1] not in "'\"|>" and bool(re.search(r"^[!&](?!!)\S+\s+[^\s'\"|>]| #\w", value))


def _is_text(entry: str, key: str) -> bool:
    try:
        loaded = _load(entry)
    except InvalidError:
        return False
    return isinstance(loaded, dict) and isinstance(loaded.get(key), str)


def _is_open_quote(value: str) -> bool:
    """Where such a value was meant to end is anyone's guess."""
    value = value.strip()
    return value[:1] in ("'", '"') and value.count(value[0]) == 1
