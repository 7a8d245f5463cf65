"""Spares the bulk of the tests two costs of git: asking it the same again, and a push per lease.

Whatever is out of the ordinary goes to git itself: a rival's lease, a hook, another remote.
`test_lease.py` and the tests with the real gh do without this, as all do with RITUAL_TEST_REAL_GH.
"""

import os
import re
import shutil
import zlib
from pathlib import Path

from ritualkit.core.process import Result

_ID = "[0-9a-f]{40}"
_LEASE = r"refs/ritual/babysit/\d+"
_ABOUT_OBJECTS = re.compile(
    rf" (rev-parse|cat-file|merge-base|rev-list|diff-tree|merge-tree|ls-tree|mktree)"
    rf"( -[\w=-]+| commit| \^?{_ID}(\^{{commit}}|:\S*)?)*( -- .*| --)?$"
)
_ABOUT_SETTINGS = re.compile(r" (config -z --get-regexp \S+|symbolic-ref --quiet HEAD)$")


class GitShortcut:
    """Takes the place of the `process` module in `core.git`."""

    Result = Result

    def __init__(self, real, bare, url):
        self._real, self._bare, self._answers = real, bare.root, {}
        self._usual = (f"url = {url}\n", f'[url "{bare.root}"]')

    def run(self, argv, *, stdin, **options):
        line, folder = " ".join(argv), Path(argv[argv.index("-C") + 1], ".git")
        if folder.is_dir() and (answer := self._lease(line, folder)):
            return answer
        if answer := _loose_commit(line, folder):
            return answer
        key = _key(line, stdin, folder)
        result = self._answers.get(key) or self._real.run(argv, stdin=stdin, **options)
        # An object that is missing now may be fetched later.
        lacks = b" missing\n" in result.stdout or (result.code and line.endswith("^{commit}"))
        if key and result.code <= 1 and not lacks:
            self._answers[key] = result
        return result

    def _lease(self, line, folder):
        found = re.search(rf" (?:ls-remote --|push .*) origin (?:({_ID}):)?({_LEASE})$", line)
        if not (found and self._is_ordinary(folder)):
            return None
        commit, ref = found[1], self._bare / found[2]
        tip = ref.read_text().strip() if ref.exists() else ""
        if not commit:
            return Result(0, f"{tip}\t{found[2]}\n".encode() if tip else b"", b"")
        stored = Path("objects", commit[:2], commit[2:])
        parents = re.findall(b"\nparent (.*)", zlib.decompress((folder / stored).read_bytes()))
        if b"".join(parents).decode() != tip:
            return None
        if not tip:
            self._real.run(["git", "-C", self._bare, "mktree"])  # Every lease has the empty tree.
            ref.parent.mkdir(parents=True, exist_ok=True)
        (self._bare / stored).parent.mkdir(exist_ok=True)
        shutil.copyfile(folder / stored, self._bare / stored)
        ref.write_text(f"{commit}\n")
        return Result(0, b"", b"")

    def _is_ordinary(self, folder):
        settings = (folder / "config").read_text()
        has_hooks = any(os.path.exists(self._bare / "hooks" / h) for h in ("update", "pre-receive"))
        return self._bare.exists() and not has_hooks and all(s in settings for s in self._usual)


def _loose_commit(line, folder):
    """Each new lease is looked up and read. Git is left to read a packed one."""
    found = re.search(rf" (?:rev-parse .* ({_ID})\^{{commit}}|cat-file commit ({_ID}))$", line)
    name = found and (found[1] or found[2])
    objects = (folder if folder.is_dir() else folder.parent) / "objects"
    if not name or not (stored := objects / name[:2] / name[2:]).exists():
        return None
    kind, _, content = zlib.decompress(stored.read_bytes()).partition(b"\0")
    answer = Result(0, f"{name}\n".encode() if found[1] else content, b"")
    return answer if kind.startswith(b"commit") else None


def _key(line, stdin, folder):
    """All that the answer depends on, or None where that is not known."""
    if _ABOUT_OBJECTS.search(line) and re.fullmatch(rf"({_ID}[\n\0])*".encode(), stdin or b""):
        return line, stdin
    if _ABOUT_SETTINGS.search(line) and folder.is_dir():
        return line, (folder / "config").read_bytes(), (folder / "HEAD").read_bytes()
    return None
