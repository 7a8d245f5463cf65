"""A module per client: its files, its payloads, its replies and what it supports."""

from __future__ import annotations

from collections.abc import Mapping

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


def shell_session(environ: Mapping[str, str]) -> tuple[Vendor, str] | None:
    """The client in whose shell tool this process runs, and its session ("" if it tells none).

    A client started from another's shell inherits that one's variables. Claude Code and Cursor
    are the usual outer ones, so they are tried last.
    """
    for name in sorted(NAMES, key=lambda name: name in ("claude", "cursor")):
        vendor = get(name)
        session = vendor.shell_session(environ)
        if session is not None:
            return vendor, session
    return None
