"""The launcher's entry point."""

import os
import sys

if __name__ == "__main__":
    if not __package__:
        sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    if cache := sys._xoptions.get("ritual_bytecode"):
        sys.pycache_prefix = cache
    from ritualkit.cli.main import main
    from ritualkit.core import libraries

    if os.path.isdir(libraries.folder()):
        sys.path.append(libraries.folder())
    sys.exit(main())
