"""Which facts are tied to a file by their `paths`.

A hook asks after every file that an agent reads, so the answer comes from a small list of globs.
That list is rewritten whenever the facts are loaded, and when their folders have changed.
"""

import os
import re
from collections.abc import Collection, Iterable, Sequence

from ritualkit.core import globs, location
from ritualkit.core.kit import COMMAND
from ritualkit.memory import caches
from ritualkit.memory.facts import Fact

_MOST_NAMED = 5
_CACHE = "tied-globs.cache"
_WATCHED = ("facts", "threads", "continuity.md", "open-threads", "archive")
_WILD = re.compile(r"\{[^{}]*\}|\[.*\]|\\.|[*?{}\[\]]")


def facts_for(root: str, paths: Iterable[str], known: Collection[str] = ()) -> list[Fact]:
    """The facts that hold now and are tied to one of these paths, the most specific first.

    Those whose ids are `known` are left out. Name the files that were edited too: one in the
    memory has the list made again.
    """
    asked = list(paths)
    if not may_match(root, asked, known):
        return []
    from ritualkit.memory.model import Memory

    return among((fact for fact in Memory(root).facts if fact.id not in known), asked)


def may_match(root: str, paths: Sequence[str], known: Collection[str]) -> bool:
    """False if the list of globs shows that `facts_for` has none."""
    rows, told, folder = _rows(root), set(known), location.in_memory(root, "")
    if rows is None or any(path.startswith(folder) for path in paths):
        return True
    # Testing for a glob's plain part is a hundred times quicker than compiling it.
    likely = ((path, glob, ids) for path in paths for plain, glob, ids in rows if plain in path)
    return any(not told.issuperset(ids) and matches(path, glob) for path, glob, ids in likely)


def may_be_named(root: str, text: str, known: Collection[str]) -> bool:
    """False if no path made of the names in `text` can have a fact that is not `known`."""
    rows, told = _rows(root), set(known)
    if rows is None:
        return True
    is_plain = not re.search(r"[*?\[{$]", text)
    likely = (ids for plain, _, ids in rows if not is_plain or plain.rpartition("/")[2] in text)
    return not all(map(told.issuperset, likely))


def question(found: Sequence[Fact]) -> str:
    """Asks whether these facts, which are tied to changed files, still hold. Empty for none."""
    if not found:
        return ""
    from ritualkit.memory.reading import gists  # Spared to the hook after a file read.

    named = "; ".join(f"`{f.id}` ({gists.clip(f.text, 120)})" for f in found[:_MOST_NAMED])
    more = f"; and {len(found) - _MOST_NAMED} more" if len(found) > _MOST_NAMED else ""
    return (
        f"Does each fact that is tied to the changed files still hold? {named}{more}. "
        f"If not, use `{COMMAND} fact supersede ID TEXT`."
    )


def among(facts: Iterable[Fact], paths: Sequence[str]) -> list[Fact]:
    """As `facts_for`, from facts that are loaded already."""
    found = []
    for fact in filter(_is_tied, facts):
        matching = [glob for glob in fact.paths if any(matches(path, glob) for path in paths)]
        if matching:
            found.append((max(map(_specificity, matching)), fact))
    found.sort(key=lambda pair: (pair[0], pair[1].invariant, pair[1].created), reverse=True)
    return [fact for _, fact in found]


def matches(path: str, glob: str) -> bool:
    """`globs.matches`, without loading its library for a plain file or folder."""
    glob = _from_root(glob)
    if _plain_part(glob) not in path:
        return False
    whole = glob.removesuffix("/**")
    if whole and not _WILD.search(whole):
        return f"{path}/".startswith(f"{whole}/") and (whole == glob or path != whole)
    return globs.matches(path, glob)


def fixed_start(glob: str) -> str:
    """What every path that a glob matches starts with."""
    return _WILD.split(_from_root(glob), maxsplit=1)[0]


def status(root: str) -> list[int]:
    """Changes when a fact is added, removed or replaced."""
    found = []
    for name in _WATCHED:
        try:
            found.append(os.stat(os.path.join(root, location.in_memory(root, name))).st_mtime_ns)
        except OSError:
            found.append(0)
    return found


def remember(root: str, facts: Iterable[Fact], status_before: list[int]) -> None:
    """`status_before` is `status(root)` from before the facts were read."""
    ids: dict[str, list[str]] = {}
    for fact in filter(_is_tied, facts):
        for glob in fact.paths:
            ids.setdefault(glob, []).append(fact.id)
    path = os.path.join(caches.folder(root), _CACHE)
    stored = caches.load(path) or {"status": None, "globs": []}
    plain = {glob: part for part, glob, _ in stored["globs"]}
    rows = [[plain.get(glob) or _plain_part(_from_root(glob)), glob, ids[glob]] for glob in ids]
    if stored != (now := {"status": status_before, "globs": rows}):
        caches.save(path, now)


def _rows(root: str) -> list[tuple[str, str, list[str]]] | None:
    """Each glob's plain part, the glob and its facts' ids. None if the list is out of date."""
    stored = caches.load(os.path.join(caches.folder(root), _CACHE))
    return stored["globs"] if stored and stored["status"] == status(root) else None


def _is_tied(fact: Fact) -> bool:
    return bool(fact.paths) and not fact.superseded and fact.thread != "closed"


def _from_root(glob: str) -> str:
    return glob.removeprefix("./").strip("/")


def _plain_part(glob: str) -> str:
    """The longest piece that every matching path contains."""
    return max((piece.strip("/") for piece in _WILD.split(glob)), key=len)


def _specificity(glob: str) -> tuple[bool, int, int]:
    """A named file first, then the deepest folder, then the glob with the most plain signs."""
    glob = _from_root(glob)
    names = glob.split("/")
    is_file = not _WILD.search(glob) and "." in names[-1][1:]
    return is_file, sum(not _WILD.search(name) for name in names), len(_WILD.sub("", glob))
