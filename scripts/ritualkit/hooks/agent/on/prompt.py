"""The user begins a turn."""

from ritualkit.hooks.agent import context, log_nudge
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (context.release, log_nudge.on_prompt)
