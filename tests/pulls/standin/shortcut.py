"""Answers as `gh api --include` would, without starting it: each start costs 0.12 s of CPU.

`test_github.py` holds this to the real gh. With RITUAL_TEST_REAL_GH set, it is not used.
"""

import json
import marshal
import os
import re
import socketserver
import sys
import threading

from ritualkit.core import process
from ritualkit.core.process import Result

# Read on import, before any test clears it.
ALLOWED = not os.environ.get("RITUAL_TEST_REAL_GH")


# A `gh` for commands that run in a process of their own. It hands its arguments to `serve`.
_RELAY = """#!{python} -IS
import marshal, sys, _socket
line = _socket.socket()
line.connect(("127.0.0.1", {port}))
line.sendall(marshal.dumps((sys.argv, sys.stdin.buffer.read())))
line.shutdown(_socket.SHUT_WR)
code, out, err = marshal.loads(b"".join(iter(lambda: line.recv(1 << 16), b"")))
sys.stdout.buffer.write(out)
sys.stderr.buffer.write(err)
sys.exit(code)
"""


def serve(server, program):
    """Replaces that gh with one that takes the shortcut."""

    class Relay(socketserver.StreamRequestHandler):
        def handle(self):
            argv, stdin = marshal.loads(self.rfile.read())
            self.wfile.write(marshal.dumps(tuple(Shortcut(server).run(argv, stdin=stdin or None))))

    relay = socketserver.TCPServer(("127.0.0.1", 0), Relay)
    threading.Thread(target=relay.serve_forever, daemon=True).start()
    program.unlink()
    program.write_text(_RELAY.format(python=sys.executable, port=relay.server_address[1]))
    program.chmod(0o755)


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
    """Starts gh for the first request of each kind whose route holds the text `about`."""

    def __init__(self, server, about):
        super().__init__(server)
        self._about, self._seen = about, set()

    def run(self, argv, *, stdin, **options):
        query = json.loads(stdin).get("query") if stdin else None
        kind = re.sub("[0-9a-f]{40}", "", " ".join(argv)), query
        runner = super() if kind in self._seen or self._about not in kind[0] else process
        self._seen.add(kind)
        return runner.run(argv, stdin=stdin, **options)
