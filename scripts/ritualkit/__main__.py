"""For `python -m ritualkit`, and at the top of the archive for `python kit.pyz`."""

import sys

from ritualkit.cli.main import main

sys.exit(main())
