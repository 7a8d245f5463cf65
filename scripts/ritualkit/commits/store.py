"""The bare repository that holds checkpoints, apart from the user's own refs and objects.

Objects are written directly, so that no filter, hook, identity or signing key has a say, and an
interrupted save leaves whole files which the next one reuses. Many objects go into one pack, since
a file for each is slow. Git does the reading and pruning.
"""

from __future__ import annotations

import hashlib
import os
import zlib
from collections.abc import Mapping

from ritualkit.commits import packs
from ritualkit.core import files, process
from ritualkit.core.errors import GitError
from ritualkit.core.git import Repo

# Beside the kit's own folder and not in it, since that one may be deleted at any time.
FOLDER = "ritual-checkpoints.git"
REFS = "refs/checkpoints"
_CONFIG = b"[core]\n\trepositoryformatversion = 0\n\tbare = true\n[gc]\n\tauto = 0\n"
_FEWEST_IN_A_PACK = 100
_MOST_WAITING_BYTES = 32 << 20


class Store:
    def __init__(self, repo: Repo) -> None:
        self.path = os.path.join(repo.common_dir, FOLDER)
        self._packed: set[str] = set()
        # Objects that were put and are not yet written, each with its kind.
        self._waiting: dict[str, tuple[str, bytes]] = {}
        self._waiting_bytes = 0

    @property
    def exists(self) -> bool:
        return os.path.isfile(self._file("HEAD"))

    def lock(self) -> files.Lock:
        # It holds untracked files, which their owner may have made private.
        os.makedirs(self.path, 0o700, exist_ok=True)
        return files.Lock(self.path)

    def prepare(self) -> None:
        """Make or mend the repository, before a save. `HEAD` comes last: it marks a whole one."""
        for folder in ("objects", REFS):
            os.makedirs(self._file(folder), exist_ok=True)
        for name, content in (("config", _CONFIG), ("HEAD", b"ref: refs/heads/unused\n")):
            if files.read(self._file(name)) != content:
                files.write(self._file(name), content)
        files.sweep(self.path)
        files.sweep(self._file(REFS))
        for pack in self._packs():
            self._packed.update(packs.names(files.read(pack.removesuffix("pack") + "idx") or b""))

    def has(self, name: str) -> bool:
        if name in self._packed or name in self._waiting:
            return True
        try:
            if os.path.getsize(self._object(name)):
                return True
        except FileNotFoundError:
            return False
        # A power cut can leave an empty file in an object's place, and git would trip over it.
        files.remove(self._object(name))
        return False

    def put(self, kind: str, content: bytes) -> str:
        """An object's name. It is on disk after the next `flush` or `add_ref`, at the latest."""
        name = hashlib.sha1(_framed(kind, content), usedforsecurity=False).hexdigest()
        if not self.has(name):
            self._waiting[name] = (kind, content)
            self._waiting_bytes += len(content)
        if self._waiting_bytes > _MOST_WAITING_BYTES:
            self.flush()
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
        self.flush()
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
        if self._packs():
            self._git("repack", "-a", "-d", "-n", "-q", "--window=0", "--no-write-bitmap-index")
        self._git("prune", "--expire=now")

    def flush(self) -> None:
        if len(self._waiting) >= _FEWEST_IN_A_PACK:
            self._git("index-pack", "--stdin", stdin=packs.build(self._waiting.values()))
            self._packed.update(self._waiting)
        else:
            for name, (kind, content) in self._waiting.items():
                data = zlib.compress(_framed(kind, content), 1)
                files.write(self._object(name), data, durable=False)
        self._waiting, self._waiting_bytes = {}, 0

    def _packs(self) -> list[str]:
        folder = self._file("objects/pack")
        return [f"{folder}/{name}" for name in files.listing(folder) if name.endswith(".pack")]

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


def _framed(kind: str, content: bytes) -> bytes:
    return b"%s %d\0%s" % (kind.encode(), len(content), content)


def _row(mode: int, name: str, target: str) -> bytes:
    return b"%o %s\0%s" % (mode, os.fsencode(name), bytes.fromhex(target))
