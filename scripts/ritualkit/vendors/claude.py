"""Claude Code."""

from ritualkit.vendors.base import Vendor


class Claude(Vendor):
    name = "claude"
    title = "Claude Code"
    markers = (".claude",)
    skill_folders = (".claude/skills",)
    command_files = (".claude/commands/{}.md",)


VENDOR = Claude()
