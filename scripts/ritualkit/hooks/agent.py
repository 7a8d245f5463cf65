"""`ritual hook VENDOR EVENT`: from a client's payload, through the rules, to its reply."""

from __future__ import annotations

from ritualkit import vendors


def handle(source: str, event: str) -> int:
    vendors.get(source)
    return 0
