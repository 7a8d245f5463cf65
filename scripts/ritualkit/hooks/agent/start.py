"""For a new context: a fresh clone activates itself, and the agent gets the brief."""

from binascii import crc32

from ritualkit.core.git import KIT_FOLDER
from ritualkit.hooks.agent import context
from ritualkit.hooks.agent.call import Call
from ritualkit.install import activation, faults
from ritualkit.memory.brief import render
from ritualkit.vendors import events


def activate(call: Call) -> None:
    if not call.repo.left_out(KIT_FOLDER):
        activation.refresh(call.repo)


def name_faults(call: Call) -> events.Reply | None:
    found = [
        *faults.of_settings(call.config),
        *faults.of_repository(call.repo, call.config),
        *faults.of_skills(call.repo, call.vendor),
    ]
    return events.Reply(events.NOTICE, " ".join(found)) if found else None


def brief(call: Call) -> events.Reply | None:
    text = render(call.repo.root) if call.config.flag("memory.enabled") else ""
    is_news = context.begin(call, crc32(f"brief {text}".encode("utf-8", "replace")), ())
    return events.Reply(events.CONTEXT, text) if text and is_news else None
