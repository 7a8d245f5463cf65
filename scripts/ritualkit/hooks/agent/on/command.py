"""The user typed a command. One that the agent sent does not get this far."""

from ritualkit.hooks.agent import flow, pulls, typed_skill
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (flow.on_command, pulls.on_command, typed_skill.on_command)
