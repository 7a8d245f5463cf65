"""A shell command or an edit has ended."""

from ritualkit.hooks.agent import context, flow, pulls, reminder, tied_facts, tool_calls
from ritualkit.hooks.agent.call import Rule

RULES: tuple[Rule, ...] = (
    tied_facts.deliver,
    context.release,
    tool_calls.note,
    flow.after_tool,
    reminder.after_tool,
    pulls.after_tool,
)
