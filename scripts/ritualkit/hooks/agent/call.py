"""What a rule for an agent event is given."""

from __future__ import annotations

from ritualkit.core.config import Config
from ritualkit.core.git import Repo
from ritualkit.vendors.base import Vendor
from ritualkit.vendors.events import Event


class Call:
    def __init__(self, event: Event, vendor: Vendor, repo: Repo, config: Config) -> None:
        self.event = event
        self.vendor = vendor
        self.repo = repo
        self.config = config

    def spell(self, command: str) -> str:
        """One of our user commands, as the user of this client types it."""
        from ritualkit.skills import names

        return self.vendor.command_prefix + names.installed(self.repo, command)
