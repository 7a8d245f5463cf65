"""Which rules hear which agent event, in order.

A rule is a function from a `Call` to a `Reply` or None, in a module of this package. A module is
imported only when one of its events comes. A COMMAND reaches its rules only if the user gave it.
"""

from __future__ import annotations

from ritualkit.vendors import events

RULES = {
    events.START: ("start.activate", "log_nudge.on_start", "start.brief"),
    events.PROMPT: ("log_nudge.on_prompt",),
    events.COMMAND: ("flow.on_command", "pulls.on_command", "typed_skill.on_command"),
    events.BEFORE_SHELL: ("guard.before_shell", "flow.before_shell", "pulls.before_shell"),
    events.AFTER_TOOL: (
        "tool_calls.note",
        "flow.after_tool",
        "reminder.after_tool",
        "pulls.after_tool",
    ),
    events.STOP: ("reminder.on_stop", "pulls.on_stop", "log_nudge.on_stop"),
}
