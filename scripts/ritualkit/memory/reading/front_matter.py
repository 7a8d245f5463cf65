"""Markdown under optional YAML front matter, read and changed in place.

Every value is read as text, so `0123` and `no` stay what was typed. An edit replaces the body or
one key's lines and nothing else, since a round trip through YAML would drop people's comments.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ritualkit.core.text import UnreadableError
from ritualkit.memory import facts

Value = str | list[str]
Edit = tuple[int, int, list[str]]

_NOTHING = ("", "~", "null")
_PLAIN = re.compile(r"[A-Za-z][\w./ &-]*(?<! )|\d{4}-\d\d-\d\d[\w-]*", re.ASCII)
_YAML_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_WIDTH = 80


class Note(NamedTuple):
    """`spans` gives each key's lines as a slice of `lines`. The body is `lines[body_start:]`."""

    lines: list[str]
    values: dict[str, Value]
    spans: dict[str, tuple[int, int]]
    # The line that closes the front matter; 0 if there is none.
    end: int = 0

    @property
    def body_start(self) -> int:
        after = range(self.end and self.end + 1, len(self.lines))
        return next((index for index in after if self.lines[index].strip()), len(self.lines))

    @property
    def body(self) -> str:
        return "\n".join(self.lines[self.body_start :]).rstrip()

    @property
    def fields(self) -> dict[str, str]:
        return {key: ", ".join(self.items(key)) for key in self.values}

    def items(self, key: str) -> list[str]:
        value = self.values.get(key, [])
        return [value] if isinstance(value, str) else value

    def setting(self, changes: Mapping[str, Value]) -> list[Edit]:
        """The edits that give these keys these values. An empty value removes its key."""
        edits = [(*self.spans[k], key_lines(k, v)) for k, v in changes.items() if k in self.spans]
        new = [line for k, v in changes.items() if k not in self.spans for line in key_lines(k, v)]
        if new:
            edits.append((self.end, self.end, new if self.end else ["---", *new, "---", ""]))
        return edits

    def rewriting(self, body: str) -> Edit:
        return self.body_start, len(self.lines), body.split("\n")


def parse(path: str, content: str) -> Note:
    """`content` has LF line ends. Raises `UnreadableError` if its front matter is broken."""
    lines = content.removesuffix("\n").split("\n") if content else []
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if not lines or lines[start].rstrip() != "---":
        return Note(lines, {}, {})
    closing = (i for i in range(start + 1, len(lines)) if lines[i].rstrip() in ("---", "..."))
    if not (end := next(closing, 0)):
        raise UnreadableError(path, "has front matter that never ends. Close it with a `---` line.")
    note = Note(lines, {}, {}, end)
    _read_keys(path, note, start + 1)
    return note


def render(values: Mapping[str, Value], body: str) -> str:
    keys = [line for key, value in values.items() for line in key_lines(key, value)]
    return "\n".join(["---", *keys, "---", *(["", body] if body else [])]) + "\n"


def key_lines(key: str, value: str | Sequence[str]) -> list[str]:
    """As Prettier would write them."""
    if not value:
        return []
    name = _scalar(key)
    if isinstance(value, str):
        return [f"{name}: {_scalar(value)}"]
    items = [json.dumps(item, ensure_ascii=False) for item in value]
    line = f"{name}: [{', '.join(items)}]"
    return [line] if len(line) <= _WIDTH else [f"{name}:", *(f"  - {item}" for item in items)]


def _scalar(value: str) -> str:
    is_plain = _PLAIN.fullmatch(value) and value.lower() not in _YAML_WORDS
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _with_globs_quoted(line: str) -> str:
    """People type `paths: **/*.py`, where YAML would take the star for an alias."""
    found = re.fullmatch(r"""(paths: +| *- +)([*\[][^"'#]*)""", line.rstrip())
    if not found or not re.search(r"(?:^|[\[,] *)\*", found[2]):
        return line
    is_list = found[2].startswith("[") and found[2].endswith("]")
    value = facts.split_globs(found[2][1:-1]) if is_list else found[2]
    return found[1] + json.dumps(value, ensure_ascii=False)


def _read_keys(path: str, note: Note, first: int) -> None:
    import yaml  # Takes 25 ms, and a memory whose files are all in the cache needs none of it.

    # YAML would end a line at the rare breaks too, and the line numbers would then be off.
    source = re.sub("[\x85\u2028\u2029]", " ", "\n".join(note.lines[first : note.end]))
    source = re.sub(r"(?m)^([\w-]+:)[\t\xa0]", r"\1 ", source)
    source = "\n".join(map(_with_globs_quoted, source.split("\n")))
    try:
        top = yaml.compose(source + "\n", yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f", on line {min(first + mark.line + 1, note.end)}" if mark else ""
        raise UnreadableError(
            path, f"has front matter that is not YAML{where}. Put a value with signs in quotes."
        ) from None
    if top is None:
        return
    if not isinstance(top, yaml.MappingNode) or top.flow_style:
        raise UnreadableError(path, "has front matter with no keys. Write `key: value` lines.")
    starts = [first + key.start_mark.line for key, _ in top.value]
    for (key, node), start, end in zip(top.value, starts, [*starts[1:], note.end], strict=True):
        name = key.value.lower() if isinstance(key, yaml.ScalarNode) else ""
        if name in note.spans:
            raise UnreadableError(path, f"has `{name}` twice in its front matter. Keep one.")
        # Comments and blank lines after a value belong to the next key.
        while end > start + 1 and note.lines[end - 1].lstrip()[:1] in ("", "#"):
            end -= 1
        note.spans[name] = (start, end)
        if isinstance(node, yaml.SequenceNode):
            items = node.value
            for _ in range(2):  # To YAML, a wiki link without quotes is a list in a list.
                groups = (i.value if isinstance(i, yaml.SequenceNode) else [i] for i in items)
                items = [item for group in groups for item in group]
            note.values[name] = [i.value for i in items if isinstance(i, yaml.ScalarNode)]
        elif isinstance(node, yaml.ScalarNode) and node.value not in _NOTHING:
            note.values[name] = node.value.strip()
