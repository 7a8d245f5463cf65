"""Windsurf."""

from ritualkit.vendors.base import Vendor


class Windsurf(Vendor):
    name = "windsurf"
    title = "Windsurf"
    markers = (".windsurf", ".devin", ".windsurfrules")
    skill_folders = (".agents/skills", ".devin/skills", ".windsurf/skills")
    command_prefix = "@"


VENDOR = Windsurf()
