"""Which rules hear which agent event, in order.

A rule is a function from a `Call` to a `Reply` or None, in a module of this package. A module is
imported only when one of its events comes.
"""

from __future__ import annotations

from ritualkit.vendors import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ritualkit.hooks.call import Call

RULES = {
    events.START: ("start.activate", "log_nudge.on_start", "start.brief"),
    events.COMMAND: ("flow.on_command", "pulls.on_command"),
    events.BEFORE_SHELL: ("guard.before_shell", "flow.before_shell", "pulls.before_shell"),
    events.AFTER_TOOL: ("flow.after_tool", "reminder.after_tool", "pulls.after_tool"),
    events.STOP: ("reminder.on_stop", "pulls.on_stop", "log_nudge.on_stop"),
}


def for_event(kind: str) -> Iterator[tuple[str, Callable[[Call], events.Reply | None]]]:
    for name in RULES[kind]:
        module, _, function = name.partition(".")
        try:
            loaded = __import__(f"ritualkit.hooks.{module}", fromlist=[function])
        except ModuleNotFoundError as error:
            if error.name != f"ritualkit.hooks.{module}":
                raise
            continue
        yield name, getattr(loaded, function)
