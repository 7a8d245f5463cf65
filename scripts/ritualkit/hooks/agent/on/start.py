"""A context begins. A rule that answers with a `NOTICE` tells the person something."""

from ritualkit.hooks.agent import log_nudge, sessions, start
from ritualkit.hooks.agent.call import Rule

# These also run where no start was announced. By then the agent may have begun its work.
FOR_NEW_CONTEXT: tuple[Rule, ...] = (
    start.activate,
    start.name_faults,
    sessions.forget_old,
    start.brief,
)
RULES: tuple[Rule, ...] = (*FOR_NEW_CONTEXT, log_nudge.on_start)
