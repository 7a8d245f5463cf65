# ruff: noqa: PGH004
# ruff: noqa
# flake8: noqa
# pylint: skip-file
# fmt: off
"""Runs the kit as a commit has it, whatever is checked out.

    git show BASE:.ritual/scripts/ritualkit/pulls/from_base.py | python3 -I - BASE pr merge ...

This file is piped out of that commit, so it imports nothing of the kit's, and keeps to what an old
`python3` understands. The launcher that it unpacks finds a newer one. It stands in users'
repositories as it is, so the first lines keep their linters and formatters off it.
"""

import os
import subprocess
import sys
import tempfile

SCRIPTS = ".ritual/scripts"
SELF = SCRIPTS + "/ritualkit/pulls/from_base.py"
# Tells the unpacked copy which tree it is, and where it was put.
ORIGIN = "RITUAL_UNPACKED_KIT"


def _git(*args: str, stdin: bytes = b"") -> bytes:
    argv = ["git", "--no-replace-objects", *args]
    return subprocess.run(argv, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def _unpack(tree: str, folder: str) -> None:
    """Blobs as they are stored: no filter runs, no attribute drops a file, no symlink is made."""
    listing = _git("ls-tree", "-r", "-z", "--full-tree", tree).split(b"\0")
    entries = [line.split(b"\t", 1) for line in listing if line.startswith(b"100")]
    data = _git("cat-file", "--batch", stdin=b"".join(e[0].split()[2] + b"\n" for e in entries))
    position = 0
    for _, name in entries:
        start = data.index(b"\n", position) + 1
        end = start + int(data[position:start].split()[2])
        position = end + 1
        path = os.path.normpath(os.path.join(folder, os.fsdecode(name)))
        if path.startswith(folder + os.sep):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(data[start:end])


def run(base: str, *argv: str) -> int:
    tree = _git("rev-parse", "--verify", "--end-of-options", f"{base}:{SCRIPTS}").decode().strip()
    with tempfile.TemporaryDirectory(prefix="ritual-base-") as temporary:
        root = os.path.realpath(temporary)
        _unpack(tree, os.path.join(root, "scripts"))
        env = {"RITUAL_PYTHON": sys.executable, **os.environ, ORIGIN: f"{tree} {root}"}
        launcher = ["sh", os.path.join(root, "scripts", "ritual")]
        # `--body <(...)` names a descriptor of the caller's.
        return subprocess.call([*launcher, *argv], env=env, close_fds=False)


if __name__ == "__main__":
    try:
        sys.exit(run(*sys.argv[1:]))
    except subprocess.CalledProcessError:
        print(f"ritual: cannot read the kit from {sys.argv[1]}. Fetch it.", file=sys.stderr)
        sys.exit(2)
