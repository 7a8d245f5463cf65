"""The settings in force: environment variables over `ritual.toml` over defaults."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ritualkit.core import text
from ritualkit.core.errors import RitualError
from ritualkit.core.git import Repo
from ritualkit.core.settings import SETTINGS, variable

FILE = "ritual.toml"
_MAX_BYTES = 1 << 20


class Config:
    """A bad value is passed over and noted in `problems`, so that a hook can carry on."""

    def __init__(self, stored: Mapping[str, Any], env: Mapping[str, str]) -> None:
        self._values: dict[str, Any] = {key: s.default for key, s in SETTINGS.items()}
        self._given: set[str] = set()
        self.problems: list[str] = []
        # A newer kit may have written these, so they are reported but stop nothing.
        self.unknown = [key for key in stored if key not in SETTINGS]
        for key, setting in SETTINGS.items():
            if key in stored:
                self._set(key, stored[key], f"{FILE}: `{key}`")
            for name in (setting.alias, variable(key)):
                if name and env.get(name):
                    self._set(key, setting.parse(env[name]), name)

    def _set(self, key: str, value: object, origin: str) -> None:
        setting = SETTINGS[key]
        if setting.accepts(value):
            self._values[key] = value
            self._given.add(key)
        else:
            self.problems.append(f"{origin} is {value!r}. Set it to {setting.expected}.")

    def flag(self, key: str) -> bool:
        return bool(self._values[key])

    def number(self, key: str) -> int:
        return int(self._values[key])

    def choice(self, key: str) -> str:
        return str(self._values[key])

    def strings(self, key: str) -> list[str]:
        return list(self._values[key])

    def is_default(self, key: str) -> bool:
        """Whether neither the file nor a variable gives this setting."""
        return key not in self._given

    def valid(self) -> Config:
        """For commands, which stop where a hook would fall back."""
        if self.problems:
            raise RitualError("\n".join(self.problems))
        return self


def load(root: str, env: Mapping[str, str] = os.environ) -> Config:
    """Never fails: what is wrong with the file is in `problems`."""
    try:
        source = text.read(os.path.join(root, FILE), FILE, _MAX_BYTES)
        stored = parse(source.plain) if source else {}
    except RitualError as error:
        config = Config({}, env)
        config.problems.insert(0, str(error))
        return config
    return Config(stored, env)


def parse(source: str) -> dict[str, Any]:
    """The file's values under dotted keys."""
    import tomllib  # A hook with nothing to do reads no settings, and is spared this import.

    try:
        return _flatten(tomllib.loads(source))
    except (ValueError, RecursionError) as error:
        raise RitualError(f"{FILE} is not valid TOML: {error}. Correct that line.") from None


def opted_out(repo: Repo) -> bool:
    """Whether this person ran `git config ritual.enabled false`."""
    return repo.run("config", "--type=bool", "ritual.enabled").text == "false"


def _flatten(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in table.items():
        flat.update(
            _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat
