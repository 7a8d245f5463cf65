"""opencode."""

from ritualkit.vendors.base import Vendor


class Opencode(Vendor):
    name = "opencode"
    title = "opencode"
    markers = (".opencode", "opencode.json", "opencode.jsonc")
    skill_folders = (".agents/skills", ".opencode/skills", ".claude/skills")
    command_files = (".opencode/commands/{}.md", ".opencode/command/{}.md")


VENDOR = Opencode()
