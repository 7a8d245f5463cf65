"""What the kit needs to know about a client. Each vendor's module fills this in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal, TypeAlias

    # A repository file's text without our block: what the user has there. None if nothing.
    Reader: TypeAlias = Callable[[str], str | None]


class Wiring:
    """One file that a client needs, rendered from a template.

    - `file`: the whole file is ours.
    - `block`: a marked block at the end of a text file; `lead` puts it at the start.
    - `settings`: the template gives a JSON object, whose entries are merged into the user's.
    """

    def __init__(
        self, path: str, template: str, kind: Literal["file", "block", "lead", "settings"] = "file"
    ) -> None:
        self.path = path
        self.template = template
        self.kind = kind


class Vendor:
    name: str
    title: str
    # Paths which show that a team uses this client.
    markers: tuple[str, ...] = ()
    # Every folder in which it finds skills, the one to prefer first.
    skill_folders: tuple[str, ...] = (".agents/skills",)
    # Files by which a team gives it a command of their own, with `{}` for the name.
    command_files: tuple[str, ...] = ()
    # What the user types before a command's name.
    command_prefix = "/"
    # The most bytes of one hook's reply that reach the model whole.
    reply_limit = 10_000

    def wiring(self, read: Reader) -> list[Wiring]:
        """What it needs besides `AGENTS.md` and the skill adapters."""
        return []
