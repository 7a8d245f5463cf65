"""A module per client: its files, its payloads, its replies and what it supports."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ritualkit.vendors.base import Vendor

NAMES = (
    "claude",
    "codex",
    "copilot",
    "gemini",
    "pi",
    "opencode",
    "hermes",
    "cursor",
    "kiro",
    "windsurf",
)


def get(name: str) -> Vendor:
    """Imports only that vendor's module, since a hook needs no other."""
    if name not in NAMES:
        raise KeyError(name)
    vendor: Vendor = __import__(f"{__name__}.{name}", fromlist=["VENDOR"]).VENDOR
    return vendor
