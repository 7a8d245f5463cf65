"""The user begins a turn."""

from ritualkit.hooks.agent import log_nudge
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (log_nudge.on_prompt,)
