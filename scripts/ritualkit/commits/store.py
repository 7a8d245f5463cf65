"""The bare repository that holds checkpoints, apart from the user's own refs and objects.

Objects are written directly, so that no filter, hook, identity or signing key has a say, and an
interrupted save leaves whole files which the next one reuses. Git does the reading and pruning.
"""

from __future__ import annotations

import hashlib
import os
import zlib

from ritualkit.core import files, process
from ritualkit.core.errors import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ritualkit.core.git import Repo

# Beside the kit's own folder and not in it, since that one may be deleted at any time.
FOLDER = "ritual-checkpoints.git"
REFS = "refs/checkpoints"
_CONFIG = b"[core]\n\trepositoryformatversion = 0\n\tbare = true\n[gc]\n\tauto = 0\n"


class Store:
    def __init__(self, repo: Repo) -> None:
        self.path = os.path.join(repo.common_dir, FOLDER)

    @property
    def exists(self) -> bool:
        return os.path.isfile(self._file("HEAD"))

    def lock(self) -> files.Lock:
        # It holds untracked files, which their owner may have made private.
        os.makedirs(self.path, 0o700, exist_ok=True)
        return files.Lock(self.path)

    def prepare(self) -> None:
        """Make or mend the repository. `HEAD` comes last, since it marks a whole one."""
        for folder in ("objects", REFS):
            os.makedirs(self._file(folder), exist_ok=True)
        for name, content in (("config", _CONFIG), ("HEAD", b"ref: refs/heads/unused\n")):
            if files.read(self._file(name)) != content:
                files.write(self._file(name), content)
        files.sweep(self.path)
        files.sweep(self._file(REFS))

    def has(self, name: str) -> bool:
        # A power cut can leave an empty file in an object's place.
        path = self._object(name)
        return os.path.isfile(path) and os.path.getsize(path) > 0

    def put(self, kind: str, content: bytes) -> str:
        data = b"%s %d\0%s" % (kind.encode(), len(content), content)
        name = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        if not self.has(name):
            files.write(self._object(name), zlib.compress(data, 1), durable=False)
        return name

    def put_tree(self, entries: Mapping[str, tuple[int, str]]) -> str:
        """The tree of some paths, each with git's mode and its blob."""
        rows: dict[bytes, bytes] = {}
        folders: dict[str, dict[str, tuple[int, str]]] = {}
        for path, (mode, blob) in entries.items():
            first, slash, rest = path.partition("/")
            if slash:
                folders.setdefault(first, {})[rest] = (mode, blob)
            else:
                rows[os.fsencode(first)] = _row(mode, first, blob)
        for first, below in folders.items():
            rows[os.fsencode(first) + b"/"] = _row(0o40000, first, self.put_tree(below))
        return self.put("tree", b"".join(rows[key] for key in sorted(rows)))

    def put_commit(self, tree: str, moment: float, message: str) -> str:
        who = f"Ritual <> {int(moment)} +0000"
        header = f"tree {tree}\nauthor {who}\ncommitter {who}\n"
        return self.put("commit", f"{header}\n{message}\n".encode())

    def add_ref(self, name: str, commit: str) -> None:
        files.write(self._file(f"{REFS}/{name}"), f"{commit}\n".encode())

    def refs(self) -> dict[str, str]:
        """The commit of each ref, in the order of their names."""
        if not self.exists:
            return {}
        listing = self._git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", REFS)
        rows = (line.partition(" ") for line in os.fsdecode(listing).splitlines())
        return {name: commit for name, _, commit in rows}

    def read(self, names: list[str]) -> list[bytes | None]:
        """The content of each object, or None where it is missing."""
        if not names:
            return []
        output = self._git("cat-file", "--batch", stdin="\n".join([*names, ""]).encode())
        contents: list[bytes | None] = []
        at = 0
        for _ in names:
            end = output.index(b"\n", at) + 1
            size = output[at:end].split()[-1]
            contents.append(output[end : end + int(size)] if size.isdigit() else None)
            at = end + int(size) + 1 if size.isdigit() else end
        return contents

    def drop(self, names: list[str]) -> None:
        """Delete refs, and the objects that only they kept."""
        orders = "".join(f"delete {REFS}/{name}\n" for name in names)
        self._git("update-ref", "--stdin", stdin=orders.encode())
        for folder in files.listing(self._file("objects")):
            files.sweep(self._file(f"objects/{folder}"))
        self._git("prune", "--expire=now")

    def _file(self, relative: str) -> str:
        return os.path.join(self.path, relative)

    def _object(self, name: str) -> str:
        return self._file(f"objects/{name[:2]}/{name[2:]}")

    def _git(self, *args: str, stdin: bytes | None = None) -> bytes:
        # The user's settings could name hooks, and their variables another object folder.
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1", GIT_REF_PARANOIA="0")
        result = process.run(["git", "--git-dir", self.path, *args], env=env, stdin=stdin)
        if result.code != 0:
            raise GitError(
                f"`git {args[0]}` failed in {self.path}: {result.message}. "
                "If that folder is damaged, move it aside; the next save starts a new one."
            )
        return result.stdout


def _row(mode: int, name: str, target: str) -> bytes:
    return b"%o %s\0%s" % (mode, os.fsencode(name), bytes.fromhex(target))
