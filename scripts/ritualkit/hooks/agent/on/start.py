"""A session starts, or resumes."""

from ritualkit.hooks.agent import log_nudge, start
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (start.activate, log_nudge.on_start, start.brief)
