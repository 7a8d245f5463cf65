"""The secret check over whole files: those that a change touches, or those that a user names."""

from collections.abc import Sequence

from ritualkit.core import blobs, changes, location, text
from ritualkit.core.changes import ChangedFile
from ritualkit.core.findings import Finding
from ritualkit.core.git import Repo
from ritualkit.secrets import scanner, scope


def in_changes(repo: Repo, changed: Sequence[ChangedFile], root: str) -> list[Finding]:
    ids = {file.path: file.new for file in changed if file.new}
    paths = scope.to_scan(root, ids)
    contents = blobs.read_within(repo.run, [ids[path] for path in paths], scope.MAX_BYTES)
    pairs = zip(paths, contents, strict=True)
    return [
        finding for path, data in pairs for finding in in_file(path, data, _is_memory(root, path))
    ]


def in_between(repo: Repo, span: tuple[str, str], root: str, prefix: str) -> list[Finding]:
    """Secrets that one commit of a range adds and a later one removes: a push publishes them.

    `prefix` is what stands before `root`'s paths in the repository.
    """
    versions = [
        (commit, file.path.removeprefix(prefix), file.new)
        for commit, changed in changes.by_commit(repo, *span).items()
        for file in changed
        if file.new and file.path.startswith(prefix)
    ]
    scanned = set(scope.to_scan(root, {path for _, path, _ in versions}))
    versions = [version for version in versions if version[1] in scanned]
    contents = blobs.read_within(repo.run, [blob for _, _, blob in versions], scope.MAX_BYTES)
    found: dict[tuple[str, str], Finding] = {}
    for (commit, path, _), data in zip(versions, contents, strict=True):
        in_memory = _is_memory(root, path)
        if not any(finding.code == scanner.CODE for finding in in_file(path, data, in_memory)):
            continue
        # What the range found there, or leaves there, is for the check of its result to judge.
        ends = blobs.read(repo.run, [f"{end}:{prefix}{path}" for end in span])
        known = b"\n".join(filter(None, ends)).replace(b"\0", b"").decode(errors="replace")
        content = scope.readable(data or b"", path)
        for finding in scanner.findings(path, content, in_memory=in_memory, known=known):
            category = finding.message.partition(":")[0]
            message = (
                f"{category}: commit {commit[:12]} adds it, and it stays in the history though a "
                "later commit removes it. Squash those commits, and rotate it if it was pushed."
            )
            found.setdefault((path, category), finding._replace(message=message))
    return list(found.values())


def in_file(path: str, data: bytes | None, in_memory: bool = False) -> list[Finding]:
    """`data` is None for a file that is too large to scan."""
    cause = f"is over {scope.MAX_BYTES >> 20} MB. Split it."
    try:
        if data is not None:
            return scanner.findings(path, scope.readable(data, path), in_memory=in_memory)
    except text.UnreadableError as error:
        cause = error.cause
    message = (
        f"Not scanned for secrets, since it {cause} "
        f"Or check it yourself, and list it in {scope.IGNORE_FILE}."
    )
    return [Finding("not-scanned", "warning", path, 1, message)]


def _is_memory(root: str, path: str) -> bool:
    return scope.is_memory(path, location.memory_folder(root))
