"""When a work tree was last saved. Asked after every tool call, so it is only a file's time."""

import os

from ritualkit.core import clock, files
from ritualkit.core.git import Repo

FILE = "checkpoint-saved"
INTERVAL_SECONDS = 5 * 60


def note(repo: Repo) -> None:
    files.write(os.path.join(repo.state_dir, FILE), b"", durable=False)


def is_stale(repo: Repo) -> bool:
    try:
        saved = os.path.getmtime(os.path.join(repo.state_dir, FILE))
    except OSError:
        return True
    return abs(clock.now() - saved) > INTERVAL_SECONDS
