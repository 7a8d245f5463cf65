"""The agent has read a file."""

from ritualkit.hooks.agent import context
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (context.release,)
