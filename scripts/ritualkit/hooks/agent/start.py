"""At a session's start: a fresh clone activates itself, and the agent gets the brief."""

from __future__ import annotations

from binascii import crc32

from ritualkit.hooks.agent import sessions
from ritualkit.hooks.agent.call import Call
from ritualkit.vendors import events


def activate(call: Call) -> None:
    from ritualkit.install import activation

    activation.refresh(call.repo)


def brief(call: Call) -> events.Reply | None:
    if not call.config.flag("memory.enabled"):
        return None
    from ritualkit.memory.brief import render

    text = render(call.repo.root)
    return (
        None
        if _was_told(call, text) and call.event.repeated
        else events.Reply(events.CONTEXT, text)
    )


def _was_told(call: Call, text: str) -> bool:
    """Whether this session has had the very same brief. Notes that it now has."""
    mark = crc32(text.encode("utf-8", "replace"))
    try:
        with sessions.update(call) as session:
            last, session["brief"] = session.get("brief"), mark
    except OSError:  # A read-only git directory must not cost the agent its brief.
        return False
    return bool(last == mark)
