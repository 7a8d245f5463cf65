"""Hermes."""

from ritualkit.vendors.base import Vendor


class Hermes(Vendor):
    name = "hermes"
    title = "Hermes"
    markers = (".hermes",)


VENDOR = Hermes()
