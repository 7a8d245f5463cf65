"""Reads the `gh` commands that open a pull request or mark it ready, and queues their results."""

import os
from typing import NamedTuple

from ritualkit.core import files, state
from ritualkit.core.git import Repo

_SHORT = dict(
    zip(
        "aBbFHlmprTtRdhw",
        (
            *("assignee", "base", "body", "body-file", "head", "label", "milestone", "project"),
            *("reviewer", "template", "title", "repo", "draft", "help", "web"),
        ),
        strict=True,
    )
)
_WITH_VALUE = {*_SHORT.values(), "recover"} - {"draft", "help", "web"}


class Opening(NamedTuple):
    """`verb` is `create` or `ready`. `options` go by their long names; a switch is "true"."""

    verb: str
    options: dict[str, str]

    def has(self, switch: str) -> bool:
        return self.options.get(switch, "false").lower() not in ("false", "f", "0")

    @property
    def needs_block(self) -> bool:
        return self.verb == "create" and not any(map(self.has, ("help", "web", "dry-run")))

    @property
    def makes_ready(self) -> bool:
        return not any(map(self.has, ("help", "web", "dry-run", "draft", "undo")))


def read(args: list[str]) -> Opening | None:
    """From gh's arguments. A `--draft` that is the value of `--title` is no switch."""
    options: dict[str, str] = {}
    operands = []
    words = iter(args)
    for word in words:
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            options[name] = value if equals else next(words, "") if name in _WITH_VALUE else "true"
        elif word.startswith("-"):
            for index, letter in enumerate(word[1:], 2):
                name, rest = _SHORT.get(letter, letter), word[index:]
                if name in _WITH_VALUE or rest.startswith("="):
                    options[name] = rest.removeprefix("=") if rest else next(words, "")
                    break
                options[name] = "true"
        else:
            operands.append(word)
    verb = {"create": "create", "new": "create", "ready": "ready"}.get("".join(operands[1:2]))
    return Opening(verb, options) if verb and operands[0] == "pr" else None


class _Queue(NamedTuple):
    urls: tuple[str, ...] = ()


def _queue(repo: Repo, session: str) -> str:
    """Shared by all work trees, since a subagent often has one of its own."""
    return os.path.join(repo.shared_dir, "pulls", "queue", state.file_name(session) + ".json")


def enqueue(repo: Repo, session: str, urls: list[str]) -> None:
    with state.editing(_queue(repo, session), _Queue) as edit:
        edit.value = _Queue(tuple(dict.fromkeys((*edit.value.urls, *urls))))


def take_queue(repo: Repo, session: str) -> list[str]:
    """Each URL goes to one caller only."""
    path = _queue(repo, session)
    if not os.path.exists(path):
        return []
    with files.Lock(os.path.dirname(path)):
        urls = list(state.load(path, _Queue).urls)
        files.remove(path)
    return urls
