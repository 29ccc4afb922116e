"""What the stand-ins for trackers share: a server on 127.0.0.1 that can throttle, refuse and lose replies."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "s3cret-key-for-tests"


class Refusal(Exception):
    def __init__(self, status, body, headers=None):
        self.reply = status, body, headers or {}


class StandIn:
    """A request that breaks the published schema is refused, and kept in `violations`."""

    def __init__(self):
        self.requests, self.writes, self.violations = [], [], []
        # Each is by the name of a write, and its number among those of that name.
        self.lose, self.refuse, self.hang = set(), set(), set()
        self.throttle_every = 0
        self.answer_all_with = None
        self.hanging, self._released = threading.Event(), threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._released.set()
        self._server.shutdown()
        self._server.server_close()

    def writing(self, name):
        if (name, self.writes.count(name) + 1) in self.refuse:
            self.refuse.clear()
            raise Refusal(400, {"message": "The workspace is full"})
        self.writes.append(name)

    def reply(self, method, path, headers, body):
        """None is a reply that gets lost."""
        self.requests.append((method, path, body))
        if self.answer_all_with:
            return self.answer_all_with
        if headers["Authorization"] != self.authorization:
            return 401, {"message": f"Not valid: {headers['Authorization']}"}, {}
        if self.throttle_every and len(self.requests) % self.throttle_every == 0:
            return self.throttled
        before = len(self.writes)
        try:
            reply = 200, self.handle(method, path, headers, body), {}
        except Refusal as refusal:
            return refusal.reply
        except Exception as error:  # noqa: BLE001
            self.violations.append(f"{method} {path}: {error!r}"[:1000])
            return 400, {"message": "invalid request"}, {}
        write = (self.writes[-1], self.writes.count(self.writes[-1])) if len(self.writes) > before else None
        if write in self.hang:
            self.hanging.set()
            self._released.wait(60)
        return None if write in self.lose | self.hang else reply

    def route(self, routes, method, path, *arguments):
        for pattern, handler in routes.items():
            if found := re.fullmatch(pattern, f"{method} {path}"):
                return handler(*arguments, *found.groups())
        raise AssertionError("no such route")


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        data = self.rfile.read(int(self.headers["Content-Length"] or 0))
        reply = self.server.stand_in.reply(self.command, self.path, self.headers, json.loads(data or "null"))
        if reply is None:
            return
        status, body, headers = reply
        content = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *arguments):
        pass


def length(text):
    """As Java and JavaScript count."""
    return len(text.encode("utf-16-le")) // 2
