"""For commands that go by the current folder, and may be run from a git hook or alias."""

import os

_LOCATIONS = (
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
)


def forget() -> None:
    """These would have git answer for another work tree than the one that it is run in."""
    for name in _LOCATIONS:
        os.environ.pop(name, None)
