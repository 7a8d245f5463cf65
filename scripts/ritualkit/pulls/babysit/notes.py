"""What one command leaves for the next in this clone. Losing it costs a wait or a second look."""

import os
from typing import Any

from ritualkit.core import state
from ritualkit.core.git import Repo


class Notes:
    """Each note belongs to one head of one pull request, and goes when the head moves."""

    def __init__(self, repo: Repo, key: str) -> None:
        self._path = os.path.join(repo.shared_dir, "pulls", state.file_name(key) + ".json")

    def get(self, head: str, name: str) -> dict[str, Any]:
        values = state.read(self._path)
        note = values.get(name) if values.get("head") == head else None
        return note if isinstance(note, dict) else {}

    def put(self, head: str, name: str, note: dict[str, Any]) -> None:
        with state.Update(self._path) as values:
            if values.get("head") != head:
                values.clear()
            values.update({"head": head, name: note})

    def clear(self) -> None:
        with state.Update(self._path) as values:
            values.clear()
