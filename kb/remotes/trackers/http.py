"""How HTTP to a tracker differs from HTTP to a forge."""

import time
from typing import TypeVar

import httpx2

from kb.remotes.api import Api, Refused, seconds_asked, throttled_for

T = TypeVar("T")

_OVERLOADED = 529


class TrackerApi(Api):
    """Follows no redirect: one counts as a refusal."""

    _most_redirects = 0

    def __init__(self, name: str, url: str, key: str, variable: str, authorization: str, **headers: str) -> None:
        hint = f"Check that ${variable} is valid, and may read and write there."
        super().__init__(name, url, key, {"Authorization": authorization, **headers}, hint)
        self._credential = authorization.rpartition(" ")[2]

    def get_if_there(self, path: str, reply: type[T]) -> T | None:
        try:
            return self.call("GET", path, reply)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return None

    def without_token(self, text: str) -> str:
        return super().without_token(text.replace(self._credential, "…"))

    def _wait_for(self, response: httpx2.Response) -> float | None:
        """Notion also throttles with 529, and Linear with 400 and a reset time in milliseconds."""
        status, headers = response.status_code, response.headers
        if status != _OVERLOADED and not (status == 400 and '"RATELIMITED"' in response.text):
            return throttled_for(response)
        reset = headers.get("x-ratelimit-requests-reset", "")
        if "retry-after" not in headers and reset.isdecimal():
            return max(1, int(reset) / 1000 - time.time())
        return seconds_asked(headers.get("retry-after"))

    def _decoded(self, response: httpx2.Response, reply: type[T]) -> T:
        # Jira answers some writes with no content.
        return super()._decoded(response if response.content else httpx2.Response(200, content=b"null"), reply)
