"""Keeps what we write committable where the user's `.gitignore` would hide it."""

import os
from collections.abc import Iterable

from ritualkit.core.git import Repo


def exceptions(repo: Repo, users_rules: str, paths: Iterable[str]) -> list[str]:
    """Lines that let `paths` through, and leave everything else as ignored as it was.

    A path that ends in `/` is a folder of ours. Git re-includes nothing below an ignored folder,
    so each such folder is opened, and its other contents are ignored again.
    """
    wanted = set(paths)
    steps = sorted(wanted | {parent for path in wanted for parent in parents(path)})
    hidden = _matched(repo, users_rules, steps) if users_rules.strip() else set()
    lines = []
    for step in steps:
        if step in hidden:
            lines.append(f"!/{step}")
            if step.endswith("/") and not (step in wanted and _is_leaf(step, wanted)):
                lines.append(f"/{step}*")
    return lines


def ignored(repo: Repo, paths: Iterable[str]) -> list[str]:
    """Those that git ignores now, by any rule, and does not track."""
    query = os.fsencode("".join(f"./{path}\0" for path in paths))
    answer = repo.run("check-ignore", "-z", "--stdin", stdin=query).text
    return [path.removeprefix("./") for path in answer.split("\0") if path]


def _is_leaf(folder: str, paths: set[str]) -> bool:
    return not any(path != folder and path.startswith(folder) for path in paths)


def parents(path: str) -> list[str]:
    parts = path.rstrip("/").split("/")
    return ["/".join(parts[:end]) + "/" for end in range(1, len(parts))]


def _matched(repo: Repo, rules: str, paths: list[str]) -> set[str]:
    """Judged in an empty tree by these rules alone, so that every clone gets the same answer."""
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        with open(os.path.join(scratch, ".gitignore"), "wb") as file:
            file.write(rules.encode("utf-8", "replace"))
        for path in paths:
            os.makedirs(os.path.join(scratch, os.path.dirname(path)), exist_ok=True)
        answer = Repo(scratch, repo.git_dir).run(
            *("check-ignore", "-z", "--stdin", "--verbose", "--no-index"),
            stdin=os.fsencode("".join(f"{path.rstrip('/')}\0" for path in paths)),
            env={"GIT_DIR": repo.git_dir, "GIT_WORK_TREE": scratch},
        )
    fields = answer.text.split("\0")
    found = {
        name
        for source, pattern, name in zip(fields[::4], fields[2::4], fields[3::4], strict=False)
        if source == ".gitignore" and not pattern.startswith("!")
    }
    return {path for path in paths if path.rstrip("/") in found}
