"""Cursor."""

from ritualkit.vendors.base import Vendor


class Cursor(Vendor):
    name = "cursor"
    title = "Cursor"
    markers = (".cursor", ".cursorrules")
    skill_folders = (".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills")
    command_files = (".cursor/commands/{}.md",)


VENDOR = Cursor()
