"""Which files are scanned for secrets."""

import os
from collections.abc import Iterable

from ritualkit.core import globs, location, text

IGNORE_FILE = ".agent/secret-scan-ignore"
# Lock files and API collections are often larger than any memory file may be.
MAX_BYTES = 64 << 20

_CONFIG_ENDINGS = (".json", ".yml", ".yaml", ".properties", ".toml", ".ini", ".env")
_TRANSLATIONS = ("i18n", "l10n", "locale", "locales", "lang", "translations", "messages")


def is_memory(path: str, folder: str) -> bool:
    return path.startswith(f"{folder}/") and path.lower().endswith(".md")


def is_config(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name.endswith(_CONFIG_ENDINGS) or name.startswith(".env.")


def is_translation(path: str) -> bool:
    """There, the value of `password` is the word for it in some language."""
    return any(part.strip("_").split("_")[0] in _TRANSLATIONS for part in path.split("/"))


def to_scan(root: str, paths: Iterable[str]) -> list[str]:
    """The memory and config files among `paths`, less those that the ignore file exempts."""
    memory = location.memory_folder(root)
    scanned = [path for path in paths if is_memory(path, memory) or is_config(path)]
    ignored = _ignored(root) if scanned else []
    return [
        path
        for path in scanned
        if path.startswith(f"{memory}/") or not globs.matches_text(path, *ignored)
    ]


def readable(data: bytes, path: str) -> str:
    """The text to scan. Raises `UnreadableError`."""
    decoded = text.require_text(data, path)
    if not decoded.encoding.startswith("utf-16"):
        return decoded.plain
    # A shell's `>>` appends UTF-8 to a UTF-16 file.
    appended = (run.decode("latin-1") for run in data.split(b"\0") if len(run) > 16)
    return "\n".join([decoded.plain, *appended])


def _ignored(root: str) -> list[str]:
    try:
        source = text.read(os.path.join(root, IGNORE_FILE))
    except text.UnreadableError:
        return []
    lines = (line.partition(" #")[0].strip() for line in source.plain.split("\n")) if source else ()
    return [line.removeprefix("./") for line in lines if line and not line.startswith("#")]
