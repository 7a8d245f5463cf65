"""How agent-memory counts, which is what decided the archives that people bring with them.

It takes every file for a session, stubs and the index too. In each it reads only the first section
with the exact heading, whether or not that stands in a code fence.
"""

import re

from ritualkit.memory import stems
from ritualkit.memory.reading import logs

_HEADING = r"(?m)^## +Memory References[ \t]*$"
_ID = r"[a-z][a-z0-9]*+(?:-[a-z0-9]+)*"


def recently_referenced(root: str, archive_window: int) -> set[str]:
    """The ids that have been idle for no more than `archive_window` sessions."""
    names = sorted(name for name in stems.names(root) if name.endswith(".md") and name[0] != ".")
    found: set[str] = set()
    for log in logs.each(root, [name[:-3] for name in names[-archive_window - 1 :]]):
        if heading := re.search(_HEADING, log.text):
            found.update(re.findall(_ID, log.text[heading.end() :].partition("\n## ")[0]))
    return found
