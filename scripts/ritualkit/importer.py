"""Imports the kit's modules in a user's repository, with their bytecode under the git directory.

A `__pycache__` in `.ritual/` would show as untracked on every branch without the kit. Looking in
just one place for each module also saves a hook about a quarter of an interpreter start.
"""

from __future__ import annotations

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec  # `importlib.machinery` would import `warnings`.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType

_SCRIPTS = os.path.dirname(os.path.dirname(__file__))


class Importer:
    """A finder for `sys.meta_path`, and the loader of what it finds."""

    def __init__(self, cache: str) -> None:
        self._cache = os.path.abspath(cache)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if not name.startswith("ritualkit."):
            return None
        stem = f"{_SCRIPTS}/{name.replace('.', '/')}"
        for source, folders in ((f"{stem}.py", None), (f"{stem}/__init__.py", [stem])):
            try:
                status = os.stat(source)
            except OSError:
                continue
            version = (source, status.st_mtime_ns, status.st_size, sys.hexversion)
            spec = ModuleSpec(name, self, origin=source, loader_state=version)  # type: ignore[arg-type]
            spec.has_location, spec.submodule_search_locations = True, folders
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        exec(self._code(module.__spec__), module.__dict__)

    def _code(self, spec: ModuleSpec) -> CodeType:
        path, stamp = f"{self._cache}/{spec.name}", f"{spec.loader_state!a}\n".encode()
        try:
            with open(path, "rb", buffering=0) as file:
                data = file.read()
            if data.startswith(stamp):
                cached: CodeType = marshal.loads(data[len(stamp) :])
                return cached
        except (OSError, EOFError, ValueError, TypeError):
            pass  # Missing or damaged: compile it again.
        with open(str(spec.origin), "rb") as file:
            code = compile(file.read(), file.name, "exec", dont_inherit=True)
        self._keep(path, stamp + marshal.dumps(code))
        return code

    def _keep(self, path: str, data: bytes) -> None:
        """`core.files` cannot do this, since it comes through here itself."""
        temporary = f"{path}.{os.getpid()}"
        try:
            os.makedirs(self._cache, exist_ok=True)
            with open(temporary, "wb") as file:
                file.write(data)
            os.replace(temporary, path)
        except OSError:
            pass  # A read-only git directory only costs time.
