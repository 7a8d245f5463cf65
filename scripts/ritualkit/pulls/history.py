"""Reads commits as they are stored.

Whatever is checked out may be the pull request itself, so its `.gitattributes` must not choose a
diff or merge driver, or call a file binary. Git is shown a work tree that has none.
"""

import os
from typing import NamedTuple

from ritualkit.core import process
from ritualkit.core.errors import GitError, RitualError
from ritualkit.core.git import Repo

_ABSENT_MODE, _PLAIN_MODE, _SUBMODULE_MODE = "000000", "100644", "160000"
_DIFF = ("diff-tree", "-r", "--no-renames", "--no-ext-diff", "--no-textconv")


class Change(NamedTuple):
    """`old` and `new` are blob ids. `lines` is None for a binary file or a submodule."""

    path: str
    old: str | None
    new: str | None
    lines: int | None
    plain: bool


class History:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo

    def _run(self, *args: str, stdin: bytes | None = None) -> process.Result:
        folder = self.repo.git_dir
        result = self.repo.run(
            *("-C", folder, "--git-dir", folder, "--work-tree", folder),
            *("--no-replace-objects", "--literal-pathspecs"),
            *("-c", f"core.attributesFile={os.devnull}", "-c", "core.quotePath=false", *args),
            stdin=stdin,
            env={"GIT_INDEX_FILE": os.path.join(folder, "no-index"), "GIT_ATTR_NOSYSTEM": "1"},
        )
        if result.code not in (0, 1):
            raise GitError(f"`git {args[0]}` failed in {self.repo.root}: {result.message}")
        return result

    def find(self, revision: str) -> str | None:
        command = ("rev-parse", "--quiet", "--verify", "--end-of-options")
        found = self._run(*command, revision + "^{commit}").text
        return found if found.isalnum() else None  # Git answers for `a..b` and `^a` too.

    def commit(self, revision: str) -> str:
        if found := self.find(revision):
            return found
        raise RitualError(f"`{revision}` is no commit in this clone. Check it, or run `git fetch`.")

    def fork_point(self, base: str, head: str) -> str:
        if point := self._run("merge-base", base, head).text:
            return point
        raise RitualError(
            f"{base[:12]} and {head[:12]} share no history here. "
            "In a shallow clone, run `git fetch --unshallow`."
        )

    def includes(self, commit: str, ancestor: str) -> bool:
        return self._run("merge-base", "--is-ancestor", ancestor, commit).code == 0

    def commits(
        self, base: str, head: str, *options: str, paths: tuple[str, ...] = ()
    ) -> list[str]:
        return self._run("rev-list", *options, head, "^" + base, "--", *paths).text.split()

    def message(self, commit: str) -> bytes:
        return self._run("cat-file", "commit", commit).stdout.partition(b"\n\n")[2]

    def file(self, commit: str, path: str) -> bytes | None:
        blob = self.entry(commit, path)
        return self.blobs([blob])[blob] if blob else None

    def entry(self, commit: str, path: str) -> str | None:
        """The id of the blob or tree at a path."""
        return self._run("rev-parse", "--quiet", "--verify", f"{commit}:{path}").text or None

    def blobs(self, ids: list[str]) -> dict[str, bytes]:
        if not ids:
            return {}
        data = self._run("cat-file", "--batch", stdin="\n".join(ids).encode() + b"\n").stdout
        found, position = {}, 0
        for blob in ids:
            end = data.index(b"\n", position)
            size = data[position:end].rpartition(b" ")[2]
            if not size.isdigit():
                raise GitError(f"object {blob} is missing from this clone. Run `git fetch`.")
            position = end + int(size) + 2
            found[blob] = data[end + 1 : position - 1]
        return found

    def changes(self, old: str, new: str) -> list[Change]:
        """A rename is a deletion and an addition, so that both of its paths are judged."""
        options = ("-z", "--raw", "--numstat", "--ignore-submodules=none")
        records = self._run(*_DIFF, *options, old, new).text.split("\0")[:-1]
        count = len(records) // 3
        raw, statistics = records[: 2 * count], records[2 * count :]
        return list(map(_change, raw[::2], raw[1::2], statistics))

    def patch(self, old: str, new: str, paths: list[str]) -> str:
        parts = [
            self._run(*_DIFF, "--patch", "--text", old, new, "--", *paths[i : i + 200]).stdout
            for i in range(0, len(paths), 200)
        ]
        return b"".join(parts).decode("utf-8", "replace")

    def trial_merge(self, ours: str, theirs: str) -> tuple[str, list[str]]:
        """The tree of a merge, with markers where it conflicts, and the files that do."""
        options = ("--write-tree", "--name-only", "--no-messages", "-z")
        result = self._run("merge-tree", *options, ours, theirs)
        tree, *conflicts = result.text.split("\0")
        if not tree:
            raise GitError(f"`git merge-tree` failed in {self.repo.root}: {result.message}")
        return tree, sorted(set(filter(None, conflicts)))


def _change(raw: str, path: str, statistics: str) -> Change:
    old_mode, new_mode, old, new, _ = raw[1:].split()
    added, removed, _ = statistics.split("\t", 2)
    modes = {old_mode, new_mode} - {_ABSENT_MODE}
    return Change(
        path,
        None if old_mode in (_ABSENT_MODE, _SUBMODULE_MODE) else old,
        None if new_mode in (_ABSENT_MODE, _SUBMODULE_MODE) else new,
        None if added == "-" or _SUBMODULE_MODE in modes else int(added) + int(removed),
        modes == {_PLAIN_MODE},
    )
