"""At a session's start: a fresh clone activates itself, and the agent gets the brief."""

from binascii import crc32

from ritualkit.hooks.agent import sessions
from ritualkit.hooks.agent.call import Call
from ritualkit.install import activation
from ritualkit.memory.brief import render
from ritualkit.vendors import events


def activate(call: Call) -> None:
    activation.refresh(call.repo)


def brief(call: Call) -> events.Reply | None:
    if not call.config.flag("memory.enabled"):
        return None
    text = render(call.repo.root)
    if _was_told(call, text) and call.event.repeated:
        return None
    return events.Reply(events.CONTEXT, text)


def _was_told(call: Call, text: str) -> bool:
    """Whether this session has had the very same brief. Notes that it now has."""
    checksum = crc32(text.encode("utf-8", "replace"))
    try:
        with sessions.editing(call) as edit:
            last, edit.value = edit.value.brief, edit.value._replace(brief=checksum)
    except OSError:  # A read-only git directory must not cost the agent its brief.
        return False
    return last == checksum
