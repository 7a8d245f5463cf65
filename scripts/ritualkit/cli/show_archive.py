"""Print the files in a kit.pyz, so that `git diff` shows an upgrade as changes to source."""

import argparse
import sys

from ritualkit.core import files
from ritualkit.core.errors import RitualError
from ritualkit.install import archive


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="the archive")


def run(args: argparse.Namespace) -> int:
    try:
        members = archive.read(files.read(args.file) or b"")
    except archive.DamagedError as error:
        raise RitualError(f"{args.file}: {error}. Give the path of a kit.pyz.") from None
    sys.stdout.buffer.writelines(archive.as_text(members))
    return 0
