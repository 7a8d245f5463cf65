"""What a commit range or the index changes, read from git and not from the work tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ritualkit.core.errors import GitError
from ritualkit.core.git import Repo

_BATCH_BYTES = 16 << 20


class ChangedFile:
    """`old` and `new` are blob ids; empty where that side has no regular file."""

    def __init__(self, path: str, old: str, new: str) -> None:
        self.path = path
        self.old = old
        self.new = new


def staged(repo: Repo, *against: str) -> list[ChangedFile]:
    """The index, compared with the given commit or else with HEAD."""
    return _diff(repo, "--cached", *against)


def empty_tree(repo: Repo) -> str:
    """What a first commit is compared with. Its hash depends on the repository's format."""
    return repo.git("hash-object", "-t", "tree", "--stdin", stdin=b"")


def between(repo: Repo, base: str, head: str) -> list[ChangedFile]:
    return _diff(repo, base, head)


def contents(repo: Repo, blobs: Sequence[str], limit: int) -> Iterator[bytes | None]:
    """Each blob's bytes, or None if it has more than `limit`. Few are in memory at a time."""
    batch: list[tuple[str, int]] = []
    total = 0
    for blob, size in zip(blobs, _sizes(repo, blobs), strict=True):
        if size <= limit:
            batch.append((blob, size))
            total += size
        if size > limit or total > _BATCH_BYTES:
            yield from _read(repo, batch)
            batch, total = [], 0
        if size > limit:
            yield None
    yield from _read(repo, batch)


def _diff(repo: Repo, *sides: str) -> list[ChangedFile]:
    options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-color")
    records = repo.names("diff", *options, *sides, "--")
    found = []
    for record, path in zip(records[::2], records[1::2], strict=True):
        old_mode, new_mode, old, new, _ = record[1:].split(" ")
        found.append(ChangedFile(path, _if_regular(old_mode, old), _if_regular(new_mode, new)))
    return found


def _if_regular(mode: str, blob: str) -> str:
    return blob if mode.startswith("100") and blob.strip("0") else ""


def _sizes(repo: Repo, blobs: Sequence[str]) -> list[int]:
    if not blobs:
        return []
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    answers = repo.git("cat-file", "--batch-check=%(objectsize)", stdin=request).split("\n")
    if missing := next((answer for answer in answers if not answer.isdigit()), None):
        raise GitError(f"git cannot read a file's content ({missing}). Run `git fsck`.")
    return [int(answer) for answer in answers]


def _read(repo: Repo, batch: list[tuple[str, int]]) -> Iterator[bytes]:
    if not batch:
        return
    result = repo.run("cat-file", "--batch", stdin="".join(f"{b}\n" for b, _ in batch).encode())
    if result.code != 0:
        raise GitError(f"`git cat-file` failed in {repo.root}: {result.message}")
    end = -1
    for _, size in batch:
        start = result.stdout.index(b"\n", end + 1) + 1
        end = start + size
        yield result.stdout[start:end]
