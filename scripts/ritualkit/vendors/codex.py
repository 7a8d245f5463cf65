"""Codex."""

from ritualkit.vendors.base import Vendor


class Codex(Vendor):
    name = "codex"
    title = "Codex"
    markers = (".codex",)
    skill_folders = (".agents/skills", ".codex/skills")
    command_prefix = "$"


VENDOR = Codex()
