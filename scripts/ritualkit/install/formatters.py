"""Keeps the project's formatters off our files, which they and sync would rewrite in turn."""

from __future__ import annotations

import re

from ritualkit.core import files
from ritualkit.install.ownership import Wanted, users_text
from ritualkit.install.plan import Plan
from ritualkit.install.rendering import render

_PRETTIER = ".prettierignore"
_PRE_COMMIT = ".pre-commit-config.yaml"
# These take whatever pre-commit hands them, and read no settings from within `.ritual/`.
_NOSY = re.compile(r"id:\s*['\"]?(black|flake8|isort|mypy|pylint|pyupgrade|markdownlint)\b")


def wanted(plan: Plan, generated: list[str]) -> list[Wanted]:
    if not _uses_prettier(plan):
        return []
    return [Wanted(_PRETTIER, "block", render("blocks/prettierignore.j2", paths=generated))]


def advise(plan: Plan) -> None:
    """Editing this file would make pre-commit refuse every commit until the edit is staged."""
    settings = users_text(plan, _PRE_COMMIT) or ""
    if (tools := sorted(set(_NOSY.findall(settings)))) and ".ritual" not in settings:
        plan.note(
            f"{', '.join(tools)} would check the vendored kit. Before you commit, add "
            rf"`^\.ritual/` to the top-level `exclude` in {_PRE_COMMIT}."
        )


def _uses_prettier(plan: Plan) -> bool:
    names = files.listing(plan.repo.root)
    return (
        any(name.startswith((".prettierrc", "prettier.config.")) for name in names)
        or users_text(plan, _PRETTIER) is not None
        or any("prettier" in (users_text(plan, p) or "") for p in ("package.json", _PRE_COMMIT))
    )
