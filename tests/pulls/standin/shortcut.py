"""Answers as `gh api --include` would, without starting it: each start costs 0.12 s of CPU.

`test_github.py` holds this to the real gh. With RITUAL_TEST_REAL_GH set, it is not used.
"""

import json
import os
import re

from ritualkit.core import process
from ritualkit.core.process import Result

# Read on import, before any test clears it.
ALLOWED = not os.environ.get("RITUAL_TEST_REAL_GH")


class Shortcut:
    """Takes the place of the `process` module in `pulls.github`."""

    Result = Result

    def __init__(self, server):
        self._server = server

    def run(self, argv, *, stdin, **_):
        method, path = argv[argv.index("--method") + 1 :][:2]
        reply = self._server.answer(method, f"/{path}", stdin and json.loads(stdin))
        status, headers, value = reply
        if status == 302:
            status, headers, value = self._server.answer("GET", headers["Location"], None)
        if not status:
            return Result(1, b"", b"EOF")
        fields, data = self._server.encode(headers, value)
        head = f"HTTP/1.0 {status}\n" + "".join(f"{k}: {v}\r\n" for k, v in fields.items())
        said = value.get("message") if isinstance(value, dict) else None
        error = f"gh: {said} (HTTP {status})" if said else f"gh: HTTP {status}"
        errors = value.get("errors", ()) if isinstance(value, dict) else ()
        error = "gh: " + "\n".join(found["message"] for found in errors) if errors else error
        return Result(
            int(status > 299 or bool(errors)), f"{head}\r\n".encode() + data, error.encode()
        )


class FirstForReal(Shortcut):
    """Starts gh for the first request of each kind, and takes the shortcut for its repeats."""

    def __init__(self, server):
        super().__init__(server)
        self._seen = set()

    def run(self, argv, *, stdin, **options):
        query = json.loads(stdin).get("query") if stdin else None
        kind = re.sub("[0-9a-f]{40}", "", " ".join(argv)), query
        runner = super() if kind in self._seen else process
        self._seen.add(kind)
        return runner.run(argv, stdin=stdin, **options)
