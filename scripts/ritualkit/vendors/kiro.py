"""Kiro."""

from ritualkit.vendors.base import Vendor


class Kiro(Vendor):
    name = "kiro"
    title = "Kiro"
    markers = (".kiro",)
    skill_folders = (".kiro/skills",)


VENDOR = Kiro()
