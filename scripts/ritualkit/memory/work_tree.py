"""The files that a repository has now, for asking whether a fact's `paths` still match one."""

import os
from bisect import bisect_left
from functools import cached_property

from ritualkit.core import git, location
from ritualkit.memory import tied


class WorkTree:
    def __init__(self, root: str) -> None:
        self._root = root
        self._answers: dict[str, bool] = {}

    def has_match(self, glob: str) -> bool:
        if glob not in self._answers:
            self._answers[glob] = self._search(glob, tied.fixed_start(glob))
        return self._answers[glob]

    def reaches(self, glob: str, path: str) -> bool:
        """Whether a glob covers this file or folder, or anything in it."""
        folder, start = f"{path}/", tied.fixed_start(glob)
        if start.startswith(folder) or tied.matches(path, glob):
            return True
        return folder.startswith(start) and self._search(glob, folder)

    def _search(self, glob: str, start: str) -> bool:
        for index in range(bisect_left(self._paths, start), len(self._paths)):
            path = self._paths[index]
            if not path.startswith(start):
                break
            if tied.matches(path, glob) and os.path.lexists(os.path.join(self._root, path)):
                return True
        return False

    @cached_property
    def _paths(self) -> list[str]:
        """Sorted, and without the files that git ignores."""
        if repo := git.find(self._root):
            folder = location.memory_folder(self._root)
            skipped = [] if location.is_private(self._root) else [f":!{folder}/sessions"]
            listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
            return sorted(git.Repo(self._root, repo.git_dir).names(*listing, "--", ".", *skipped))
        return sorted(
            os.path.relpath(os.path.join(parent, name), self._root).replace(os.sep, "/")
            for parent, _, names in os.walk(self._root)
            for name in names
        )
