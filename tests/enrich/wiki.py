"""A stand-in for MediaWiki's Action API, on loopback. It takes only what the API's own help lists."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

_PARAMETERS = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "prop": r"(?:(?:extracts|info|pageprops)\|?)+",
    "titles": r"[^|]+",
    "redirects": ".*",
    "exintro": ".*",
    "explaintext": ".*",
    "exsentences": "[1-9]|10",
    "inprop": "url",
    "ppprop": r"\w+",
}
_PAGES = {
    "Chargeback": {"extract": "A payment that is sent back.", "fullurl": "https://wiki.example/wiki/Chargeback"},
    "Payment gateway": {
        "extract": "It may mean:",
        "fullurl": "https://wiki.example/",
        "pageprops": {"disambiguation": ""},
    },
}


class Wiki(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/w/api.php"
        self.titles, self.mistakes = [], []
        # A status and a body to answer with instead.
        self.fault = None
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.002}, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = dict(parse_qsl(urlsplit(self.path).query))
        self.server.mistakes += [
            name for name, value in asked.items() if not re.fullmatch(_PARAMETERS.get(name, "$^"), value)
        ]
        self.server.mistakes += {"action", "format", "formatversion", "prop", "titles"} - asked.keys()
        self.server.mistakes += ["User-Agent"] * (not self.headers["User-Agent"].startswith("kb"))
        self.server.titles.append(title := asked["titles"])
        page = {"ns": 0, "title": title, **_PAGES.get(title, {"missing": True})}
        status, body = self.server.fault or (200, {"batchcomplete": True, "query": {"pages": [page]}})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
