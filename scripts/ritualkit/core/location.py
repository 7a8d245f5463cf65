"""Where a repository keeps its memory."""

from ritualkit.core import files

DEFAULT = "memory"


def memory_folder(root: str) -> str:
    """The memory's folder, relative to `root` and with `/`."""
    return DEFAULT


def in_memory(root: str, name: str) -> str:
    """A file or folder of the memory, relative to `root`."""
    return f"{memory_folder(root)}/{name}"


def writable(root: str, relative: str) -> str:
    """The real path of a memory file that is about to be written."""
    return files.confine(root, relative)
