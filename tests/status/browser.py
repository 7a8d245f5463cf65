"""Firefox, driven through WebDriver, and a server that notes what it asks for."""

import base64
import contextlib
import functools
import http.server
import json
import os
import re
import subprocess
import threading
import urllib.request

from tests.support import isolation, tools
from tests.support.paths import DEV_CACHE

PREFIX = DEV_CACHE / "browser"
# A frame may be narrower than any window, and its colour scheme is what the page sees as preferred.
FRAME = """<!doctype html><link rel=icon href=data:,><body style="margin:0">
<iframe src="{name}" style="border:0;width:{width}px;height:{height}px;color-scheme:{scheme}">
</iframe>
"""


class Browser:
    def __init__(self, address, folder, site):
        self._address, self._folder, self._site = address, folder, site
        options = {"binary": str(PREFIX / "bin/FirefoxApp/firefox"), "args": ["-headless"]}
        wanted = {"capabilities": {"alwaysMatch": {"moz:firefoxOptions": options}}}
        self._address += "/" + self.ask("", wanted)["sessionId"]

    def ask(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self._address + path, data, headers, method=method)
        with urllib.request.urlopen(request, timeout=120) as answer:
            return json.load(answer)["value"]

    def open(self, name, width=1200, height=900, scheme="light"):
        frame = FRAME.format(name=name, width=width, height=height, scheme=scheme)
        (self._folder / "frame.html").write_text(frame)
        self.ask("/window/rect", {"width": max(width + 50, 600), "height": height + 200})
        self.ask("/url", {"url": f"{self._site}/frame.html?{width}-{scheme}"})
        self.ask("/frame", {"id": 0})

    def value(self, expression):
        return self.ask("/execute/sync", {"script": f"return {expression}", "args": []})

    def click(self, selector):
        self.ask(f"{self._element(selector)}/click", {})

    def type(self, selector, text):
        self.ask(f"{self._element(selector)}/value", {"text": text})

    def picture(self):
        self.ask("/frame", {"id": None})
        return base64.b64decode(self.ask(f"{self._element('iframe')}/screenshot"))

    def _element(self, selector):
        (name,) = self.ask("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{name}"


@contextlib.contextmanager
def serving(folder):
    """Gives the site's address, and the list of paths that were asked for."""
    asked = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path.partition("?")[0])

    handler = functools.partial(Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@contextlib.contextmanager
def started(folder, site):
    """Only without a network, since a browser calls its maker."""
    isolation.require()
    if not (PREFIX / "bin/geckodriver").exists():
        tools.missing("Firefox")
    env = {
        **os.environ,
        "LD_LIBRARY_PATH": str(PREFIX / "lib"),
        "XDG_CACHE_HOME": os.environ["TMPDIR"],
    }
    argv = [PREFIX / "bin/geckodriver", "--port", "0"]
    with subprocess.Popen(
        argv, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as driver:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", driver.stdout.readline())[0]
            browser = Browser(f"http://{address}/session", folder, site)
            yield browser
            browser.ask("", method="DELETE")
        finally:
            driver.terminate()
