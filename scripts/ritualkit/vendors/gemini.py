"""Gemini CLI."""

from ritualkit.vendors.base import Vendor


class Gemini(Vendor):
    name = "gemini"
    title = "Gemini CLI"
    markers = (".gemini",)
    skill_folders = (".agents/skills", ".gemini/skills")
    command_files = (".gemini/commands/{}.toml",)


VENDOR = Gemini()
