"""The launcher's entry point. Python never caches this file, so it stays small."""

import sys

PACKAGE = __file__[: -len("/__main__.py")]


def _keep_bytecode_in(folder: str) -> None:
    """Cache our modules, and only ours, outside the work tree.

    A `__pycache__` in `.ritual/` would show as untracked on every branch without the kit.
    """
    from _frozen_importlib_external import SourceFileLoader

    get_code = SourceFileLoader.get_code

    def redirected(self: SourceFileLoader, name: str) -> object:
        before = sys.pycache_prefix
        if name.startswith("ritualkit"):
            sys.pycache_prefix = folder
        try:
            return get_code(self, name)
        finally:
            sys.pycache_prefix = before

    SourceFileLoader.get_code = redirected  # type: ignore[assignment,method-assign]


if __name__ == "__main__":
    if bytecode := sys._xoptions.get("ritual_bytecode"):
        _keep_bytecode_in(str(bytecode))
    if not __package__:
        sys.path.append(PACKAGE[: -len("/ritualkit")])
    from ritualkit.cli.main import main

    sys.exit(main())
