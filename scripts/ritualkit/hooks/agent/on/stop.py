"""The agent wants to end its turn."""

from ritualkit.hooks.agent import log_nudge, pulls, reminder
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (reminder.on_stop, pulls.on_stop, log_nudge.on_stop)
