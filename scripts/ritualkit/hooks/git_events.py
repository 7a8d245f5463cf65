"""`ritual hook git EVENT`: what happens around a commit."""

from __future__ import annotations

from ritualkit.core import git


def handle(event: str, args: list[str]) -> int:
    git.require()
    return 0
