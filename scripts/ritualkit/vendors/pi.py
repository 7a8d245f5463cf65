"""pi."""

from ritualkit.vendors.base import Vendor


class Pi(Vendor):
    name = "pi"
    title = "pi"
    markers = (".pi",)
    skill_folders = (".agents/skills", ".pi/skills")
    command_files = (".pi/prompts/{}.md",)


VENDOR = Pi()
