"""The agent is about to run a shell command that may concern git, gh or the kit."""

from ritualkit.hooks.agent import flow, guard, pulls, sandbox
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (
    guard.before_shell,
    flow.before_shell,
    pulls.before_shell,
    sandbox.before_shell,
)
