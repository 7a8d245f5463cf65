"""After a commit that changed a skill, brings its adapters up to date."""

import json
import os
from collections.abc import Iterable

from ritualkit.core import kit, process
from ritualkit.core.git import Repo
from ritualkit.core.words import count
from ritualkit.skills import names

_SECONDS = 20


def after_commit(repo: Repo, changed_paths: Iterable[str]) -> list[str]:
    """Lines for the committer. Sync runs apart, since it loads libraries that no hook may."""
    skills = [path for path in changed_paths if names.is_source(path)]
    if not skills:
        return []
    from ritualkit.core.libraries import NO_INSTALL

    result = process.run(
        ["sh", kit.path("scripts", "ritual"), "sync", "--format", "json"],
        cwd=repo.root,
        env={**os.environ, NO_INSTALL: "1"},
        timeout=_SECONDS,
    )
    notes = [line.removeprefix("ritual: ") for line in result.message.splitlines()]
    if result.code != 0:
        return [f"A skill changed, but its adapters were not synced: {' '.join(notes)}"]
    lines = [note for note in notes if any(path in note for path in skills)]
    written = [change["path"] for change in json.loads(result.stdout)]
    waiting = [change.path for change in repo.changes(*written)] if written else []
    if waiting:
        folders = " ".join(sorted({path.partition("/")[0] for path in waiting}))
        lines.append(
            f"Synced the skill adapters. Commit {count(len(waiting), 'file')} in: {folders}"
        )
    return lines
