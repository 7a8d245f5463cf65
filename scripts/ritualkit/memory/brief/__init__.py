"""What an agent needs to start: `overview` gathers it, and `page` makes it fit."""

from ritualkit.memory.brief.page import render

__all__ = ["render"]
