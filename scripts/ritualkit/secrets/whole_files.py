"""The secret check over whole files: those that a change touches, or those that a user names."""

from collections.abc import Sequence

from ritualkit.core import blobs, text
from ritualkit.core.changes import ChangedFile
from ritualkit.core.findings import Finding
from ritualkit.core.git import Repo
from ritualkit.secrets import scanner, scope


def in_changes(repo: Repo, changed: Sequence[ChangedFile], root: str) -> list[Finding]:
    ids = {file.path: file.new for file in changed if file.new}
    paths = scope.to_scan(root, ids)
    contents = blobs.read_within(repo.run, [ids[path] for path in paths], scope.MAX_BYTES)
    pairs = zip(paths, contents, strict=True)
    return [finding for path, data in pairs for finding in in_file(path, data)]


def in_file(path: str, data: bytes | None, *, personal: bool = True) -> list[Finding]:
    """`data` is None for a file that is too large to scan."""
    cause = f"is over {scope.MAX_BYTES >> 20} MB. Split it."
    try:
        if data is not None:
            return scanner.findings(path, scope.readable(data, path), personal=personal)
    except text.UnreadableError as error:
        cause = error.cause
    message = (
        f"Not scanned for secrets, since it {cause} "
        f"Or check it yourself, and list it in {scope.IGNORE_FILE}."
    )
    return [Finding("not-scanned", "warning", path, 1, message)]
