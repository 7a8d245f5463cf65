"""Copilot CLI."""

from ritualkit.vendors.base import Vendor


class Copilot(Vendor):
    name = "copilot"
    title = "Copilot CLI"
    markers = (".github/copilot-instructions.md",)
    skill_folders = (".agents/skills", ".github/skills", ".claude/skills")


VENDOR = Copilot()
