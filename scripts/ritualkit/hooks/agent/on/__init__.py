"""A module for each event, which lists its rules in the order in which they run."""

from ritualkit.hooks.agent.call import Rule
from ritualkit.vendors import events


def rules(kind: str) -> tuple[Rule, ...]:
    """Imports that event's rules alone: the others would double the time of a hook."""
    match kind:
        case events.START:
            from ritualkit.hooks.agent.on.start import RULES
        case events.NEW_CONTEXT:
            from ritualkit.hooks.agent.on.start import FOR_NEW_CONTEXT as RULES
        case events.PROMPT:
            from ritualkit.hooks.agent.on.prompt import RULES
        case events.COMMAND:
            from ritualkit.hooks.agent.on.command import RULES
        case events.BEFORE_SHELL:
            from ritualkit.hooks.agent.on.before_shell import RULES
        case events.AFTER_TOOL:
            from ritualkit.hooks.agent.on.after_tool import RULES
        case events.AFTER_READ:
            from ritualkit.hooks.agent.on.after_read import RULES
        case _:
            from ritualkit.hooks.agent.on.stop import RULES
    return RULES
