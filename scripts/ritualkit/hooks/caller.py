"""The agent session in whose shell this process runs, as when it commits or writes its log."""

import os
from typing import NamedTuple

from ritualkit import vendors
from ritualkit.commits import gate
from ritualkit.core import state
from ritualkit.core.git import Repo


class Caller(NamedTuple):
    """Both are empty for a person at a terminal."""

    # The client's name for people, and the session's name as the agent hooks file it.
    agent: str = ""
    session: str = ""


def find(repo: Repo | None) -> Caller:
    """By the client's variables or, where it sets none, by the hook that ran just before."""
    vendor, session = vendors.shell_session(os.environ) or (None, "")
    if repo and not session and (vendor or not os.isatty(2)):
        noted = gate.caller(repo, vendor.name if vendor else None)
        if noted and noted.vendor in vendors.NAMES:
            vendor, session = vendors.get(noted.vendor), noted.session
    if vendor is None:
        return Caller()
    return Caller(vendor.title, session and state.file_name(f"{vendor.name}-{session}"))
