"""The changes to facts that no log has declared yet, so that the next log can.

They are worked out from git and the files. A note of them would need a place to live, and in a
sandbox only the work tree can be written.
"""

from __future__ import annotations

from ritualkit.core import git
from ritualkit.memory import documents, facts, logs, stems, store, stubs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ritualkit.memory.facts import Fact

CREATED, UPDATED, CLOSED = "Created", "Updated", "Closed"
SUPERSEDED, REACTIVATED = "Superseded", "Reactivated"
# A log that only mentions a fact has not yet declared its end.
_NEEDS_WORD = {CLOSED: "clos", SUPERSEDED: "supersed"}
_COMMITS_SEARCHED = 50
_WRITTEN = (
    "-r",
    "-z",
    "-m",
    "--root",
    "--relative",
    "--name-only",
    "--diff-filter=AM",
    "--no-commit-id",
)


class Baseline:
    """The memory at the last commit that carried a real log. `commit` is None if there is none."""

    def __init__(self, root: str) -> None:
        self.commit: str | None = None
        self.live: dict[str, Fact] = {}
        self._paths: set[str] = set()
        self._repo = repo = git.find(root)
        if repo is None or repo.head() is None:
            return
        self._inside = ("-C", root)
        self.commit = self._last_logged(repo)
        if self.commit:
            listing = ("ls-tree", "-rz", "--name-only", self.commit, "--", store.FOLDER)
            self._paths = set(repo.names(*self._inside, *listing))
            self.live = self._facts([store.CONTINUITY, *filter(store.is_thread_path, self._paths)])

    def has_log(self, stem: str) -> bool:
        return stems.path(stem) in self._paths

    def archived(self) -> dict[str, Fact]:
        return self._facts(list(filter(store.is_archive_path, self._paths)))

    def _last_logged(self, repo: git.Repo) -> str | None:
        commits = (f"-{_COMMITS_SEARCHED}", "HEAD", "--", stems.FOLDER)
        for commit in repo.git(*self._inside, "rev-list", *commits).split():
            written = repo.names(*self._inside, "diff-tree", *_WRITTEN, commit)
            for path in filter(stems.is_log_path, written):
                if not stubs.is_stub(self._document(commit, path).source.plain):
                    return commit
        return None

    def _facts(self, paths: list[str]) -> dict[str, Fact]:
        found = (self._document(self.commit or "", path) for path in paths if path in self._paths)
        return {fact.id: fact for document in found for fact in document.facts}

    def _document(self, commit: str, path: str) -> documents.Document:
        blob = ("cat-file", "blob", f"{commit}:./{path}")
        data = self._repo.run(*self._inside, *blob).stdout if self._repo else b""
        return documents.parse(path, data)


def changes(memory: store.Memory, baseline: Baseline) -> list[tuple[str, Fact]]:
    """Each with the label that a log gives it."""
    every = stems.listed(memory.root)
    since = [stem for stem in every if not baseline.has_log(stem)]
    found = _differences(memory, baseline)
    if baseline.commit is None and found:
        # Nothing to compare with. The commands date what they touch, and the rest is older.
        real = (log.stem for log in logs.each(memory.root, reversed(every)) if not log.is_stub)
        newest = next(filter(stems.is_dated, real), "")[:10]
        found = [(label, f) for label, f in found if f.fields.get("last_used", "") >= newest]
    for log in logs.each(memory.root, since if found else []):
        found = [(label, fact) for label, fact in found if not _declares(log, label, fact.id)]
    return found


def _differences(memory: store.Memory, baseline: Baseline) -> list[tuple[str, Fact]]:
    before = baseline.live
    if any(fact.id not in before for fact in memory.live):
        before = baseline.archived() | before
    leaving = [fact for fact in memory.archived if fact.id in baseline.live and fact.superseded]
    return [
        (label, fact)
        for fact in [*memory.live, *leaving]
        for label in _labels(before.get(fact.id), fact)
    ]


def _labels(old: Fact | None, new: Fact) -> list[str]:
    labels = [CREATED] if old is None else [REACTIVATED] * store.is_archive_path(old.path)
    if new.superseded and not (old and old.superseded):
        labels.append(SUPERSEDED)
    if new.thread == facts.CLOSED and not (old and old.thread == facts.CLOSED):
        labels.append(CLOSED)
    # Shortening a closed thread is no use of it, and must not keep it from fading.
    is_shortened = old and new.thread == facts.CLOSED and len(new.text) < len(old.text)
    is_edited = old and (old.text, old.thread) != (new.text, new.thread)
    return labels or [UPDATED] * bool(is_edited and not is_shortened)


def _declares(log: logs.Log, label: str, fact_id: str) -> bool:
    if fact_id not in log.text or fact_id not in log.references:
        return False
    word = _NEEDS_WORD.get(label, "")
    return any(
        word in line.lower().replace(fact_id, "") and fact_id in logs.ids_in(line)
        for line in log.text.split("\n")
    )
