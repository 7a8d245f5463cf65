"""The launcher's entry point. Python never caches this file, so it stays small."""

import gc
import os
import sys

if __name__ == "__main__":
    if is_hook := sys.argv[1:2] == ["hook"]:
        gc.disable()
    if not __package__:
        sys.path.append(__file__[: -len("/ritualkit/__main__.py")])
    if cache := sys._xoptions.get("ritual_bytecode"):
        sys.pycache_prefix = cache
        from ritualkit.importer import Importer

        sys.pycache_prefix = None
        sys.meta_path.insert(0, Importer(cache))
    from ritualkit.cli.main import main

    status = main()
    if is_hook:  # Taking the interpreter apart would cost a tenth of the hook's time.
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)
    sys.exit(status)
