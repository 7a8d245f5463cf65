"""The agent has read a file."""

from ritualkit.hooks.agent import context, tied_facts
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (tied_facts.deliver, context.release)
