"""A repository's site in real Chromium, served or static."""

import contextlib
import os
import shutil
import threading

import pytest

from kb.base.repository import Repository
from kb.web.server import Server

# Read on import, since each test runs with this variable removed.
_IN_CI = bool(os.environ.get("CI"))


@contextlib.contextmanager
def serving(repo):
    with Server(Repository(repo.path), 0) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class Visitor:
    """One tab. `complaints` gathers console errors, and requests for anything outside the site."""

    def __init__(self, page, root, *, local):
        self.page, self.root, self.local, self.complaints = page, root, local, []
        page.set_default_timeout(30_000)
        page.on("console", lambda message: message.type == "error" and self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("dialog", lambda dialog: (self.complaints.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda request: request.url.startswith((root, "data:")) or self.complaints.append(request.url)
        )

    def open(self, route=""):
        """Loads the page anew, as a shared link does. A route is what follows `#/`."""
        self.page.goto("about:blank")
        self.page.goto(f"{self.root}index.html#/{route}", wait_until="commit")
        self.page.wait_for_selector("main[aria-busy=false]")
        return self.page

    @property
    def route(self):
        return self.page.evaluate("location.hash").removeprefix("#/")

    def overflows(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")


def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if _IN_CI else pytest.skip)("Chromium is not on PATH, so the web view was not tried in a browser")
    return found
