"""The changes to facts that no log has declared yet, so that the next log can.

They are worked out from git and the files. A note of them would need a place to live, and in a
sandbox only the work tree can be written.
"""

from ritualkit.core import blobs, git, text
from ritualkit.core.errors import GitError
from ritualkit.memory import stems, stubs
from ritualkit.memory.reading import bullets, documents, logs, store
from ritualkit.memory.reading.bullets import Bullet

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
        self.facts: dict[str, Bullet] = {}
        self._paths: set[str] = set()
        repo = git.find(root)
        try:
            if repo and repo.head():
                self._load(git.Repo(root, repo.git_dir))
        except GitError:
            # Such as a partial clone that is offline. A log is worth writing all the same.
            self.commit, self.facts, self._paths = None, {}, set()

    def has_log(self, stem: str) -> bool:
        return stems.path(stem) in self._paths

    def was_live(self, fact_id: str) -> bool:
        return fact_id in self.facts and not store.is_archive_path(self.facts[fact_id].path)

    def _load(self, repo: git.Repo) -> None:
        self.commit = _last_logged(repo)
        if self.commit is None:
            return
        paths = repo.names("ls-tree", "-r", "-z", "--name-only", self.commit, "--", store.FOLDER)
        self._paths = set(paths)
        homes = [*filter(store.is_archive_path, paths), *filter(store.is_thread_path, paths)]
        homes += [store.CONTINUITY] * (store.CONTINUITY in self._paths)
        for path, content in zip(homes, _contents(repo, self.commit, homes), strict=True):
            self.facts.update({fact.id: fact for fact in documents.parse(path, content).facts})


def _last_logged(repo: git.Repo) -> str | None:
    for commit in repo.git("rev-list", f"-{_COMMITS_SEARCHED}", "HEAD", "--", stems.FOLDER).split():
        written = filter(stems.is_log_path, repo.names("diff-tree", *_WRITTEN, commit))
        for path in written:
            [content] = _contents(repo, commit, [path])
            if not stubs.is_stub(text.decode(content).plain):
                return commit
    return None


def _contents(repo: git.Repo, commit: str, paths: list[str]) -> list[bytes]:
    names = [f"{commit}:./{path}" for path in paths]
    return [content or b"" for content in blobs.read_within(repo.run, names, text.MAX_BYTES)]


def find(memory: store.Files, baseline: Baseline) -> list[tuple[str, Bullet]]:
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


def _differences(memory: store.Files, baseline: Baseline) -> list[tuple[str, Bullet]]:
    leaving = [fact for fact in memory.archived if baseline.was_live(fact.id) and fact.superseded]
    return [
        (label, fact)
        for fact in [*memory.live, *leaving]
        for label in _labels(baseline.facts.get(fact.id), fact)
    ]


def _labels(old: Bullet | None, new: Bullet) -> list[str]:
    labels = [CREATED] if old is None else [REACTIVATED] * store.is_archive_path(old.path)
    if new.superseded and not (old and old.superseded):
        labels.append(SUPERSEDED)
    if new.thread == bullets.CLOSED and not (old and old.thread == bullets.CLOSED):
        labels.append(CLOSED)
    return labels or [UPDATED] * bool(old and new.is_edit_of(old))


def _declares(log: logs.Log, label: str, fact_id: str) -> bool:
    if fact_id not in log.text or fact_id not in log.references:
        return False
    word = _NEEDS_WORD.get(label, "")
    return any(
        word in line.lower().replace(fact_id, "") and fact_id in logs.ids_in(line)
        for line in log.text.split("\n")
    )
