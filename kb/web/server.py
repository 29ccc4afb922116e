"""Serves the site's table on loopback, and follows the repository as its refs move."""

import mimetypes
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.store.store import Store
from kb.web import pages
from kb.web.edition import reopened
from kb.web.site import Site, assets

# Python's own table, since a system's may give scripts a type that browsers refuse to run.
_TYPES = mimetypes.MimeTypes()
_HEADERS = {
    "Content-Security-Policy": f"{pages.POLICY}; frame-ancestors 'none'",
    # The data are scripts, which a page of any other site could otherwise include and read.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, repository: Repository, port: int) -> None:
        self._repository = repository
        self._site = Site(Store(repository), local=True)
        self._following = threading.Lock()
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise KbError(f"kb cannot listen on port {port}: {error.strerror}.", "Choose another --port.") from error
        self.address = f"http://127.0.0.1:{self.server_port}/"

    def read(self, name: str) -> bytes | None:
        if name not in assets():
            with self._following:
                repository = reopened(self._repository)
                if repository.refs() != self._site.edition.store.refs:
                    self._site = Site(Store(repository), local=True)
        return self._site.read(name)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser hangs up whenever its user moves on.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or pages.INDEX
        if not self._is_addressed_to_loopback():
            self._refuse(HTTPStatus.MISDIRECTED_REQUEST, f"Open {self.server.address} instead.")
        elif name != pages.INDEX and self.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            self._refuse(HTTPStatus.FORBIDDEN, "Only this site's own pages may read this.")
        else:
            self._serve(name)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each request would bury the address."""

    def _is_addressed_to_loopback(self) -> bool:
        """Any port will do, as a tunnel changes it."""
        host = self.headers.get("Host", "").lower()
        name, _, port = host.rpartition(":")
        return (name if port.isdigit() else host) in ("127.0.0.1", "localhost", "[::1]")

    def _serve(self, name: str) -> None:
        try:
            content = self.server.read(name)
        except KbError as error:
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, "\n".join([error.message, *error.hints]))
            return
        if content is None:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        else:
            self._send(HTTPStatus.OK, _TYPES.guess_type(name)[0] or "text/plain", content)

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain", f"{reason}\n".encode(errors="replace"))

    def _send(self, status: HTTPStatus, media_type: str, content: bytes) -> None:
        self.send_response(status)
        described = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(content))}
        for header in (_HEADERS | described).items():
            self.send_header(*header)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)
