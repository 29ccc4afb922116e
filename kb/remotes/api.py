"""JSON over HTTP to one server: pages, throttling and failures. The token goes to that server alone."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx2
import msgspec

from kb.base.errors import KbError

T = TypeVar("T")

_SECONDS = 30
_ATTEMPTS = 3
_LONGEST_WAIT_SECONDS = 90
_USUAL_WAIT_SECONDS = 60
_DETAIL_LETTERS = 300
_ERROR_KEYS = ("message", "error", "errorMessages", "errors")
_TRY_AGAIN = "Run the same command again later. It picks up where this one stopped."


class Refused(KbError):
    """The server understood, and said no."""

    def __init__(self, status: int, message: str, *hints: str) -> None:
        super().__init__(message, *hints)
        self.status = status


class Unanswered(KbError):
    """The request may or may not have taken effect."""


class Api:
    _most_redirects = 3

    def __init__(self, name: str, url: str, token: str, headers: Mapping[str, str], token_hint: str) -> None:
        self._name = name
        self._url = url
        self._token = token
        self._token_hint = token_hint
        self._client = httpx2.Client(
            headers={"Authorization": f"Bearer {token}", "User-Agent": "kb", **headers}, timeout=_SECONDS
        )

    def close(self) -> None:
        self._client.close()

    def call(
        self,
        method: str,
        path: str,
        reply: type[T],
        body: Mapping[str, Any] | None = None,
        *,
        repeatable: bool | None = None,
    ) -> T:
        """`path` follows the API's address, unless it is a whole address on the same server.

        A `repeatable` request is sent again when its reply is lost. Unless told otherwise, all but a POST are.
        """
        url = httpx2.URL(path if "://" in path else self._url + path)
        return self._decoded(
            self._send(method, url, body, method != "POST" if repeatable is None else repeatable), reply
        )

    def each(self, path: str, page: type[list[T]], **query: str) -> Iterator[T]:
        url, seen = httpx2.URL(self._url + path, params={**query, "per_page": "100"}), set()
        while url not in seen:
            seen.add(url)
            response = self._send("GET", url, None, True)
            yield from self._decoded(response, page)
            if following := response.links.get("next"):
                url = url.join(following["url"])

    def _send(self, method: str, url: httpx2.URL, body: Mapping[str, Any] | None, repeatable: bool) -> httpx2.Response:
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                response = self._follow(method, url, body)
            except Unanswered:
                # Repeating a POST could make a second pull request or comment.
                if not repeatable or not attempts_left:
                    raise
                time.sleep(_ATTEMPTS - attempts_left)
                continue
            wait = self._wait_for(response)
            if wait is None:
                break
            if wait > _LONGEST_WAIT_SECONDS or not attempts_left:
                raise KbError(f"{self._name} is throttling this token, and asks for {wait:.0f} seconds.", _TRY_AGAIN)
            time.sleep(wait)
        if not response.is_success:
            status = response.status_code
            hints = [self._token_hint] if status in (401, 403, 404) else []
            raise Refused(status, f"{self._name} refused {method} {url.path}: {self._detail(response)}", *hints)
        return response

    def _wait_for(self, response: httpx2.Response) -> float | None:
        return throttled_for(response)

    def _follow(self, method: str, url: httpx2.URL, body: Mapping[str, Any] | None) -> httpx2.Response:
        """A renamed repository answers with a redirect, which the client's own handling would turn into a GET."""
        for _ in range(self._most_redirects + 1):
            self._require_same_server(url)
            try:
                response = self._client.request(method, url, json=body)
            except httpx2.RequestError as error:
                reason = self.without_token(str(error) or type(error).__name__)
                raise Unanswered(f"{self._name} did not answer at {url.host}: {reason}", _TRY_AGAIN) from error
            if response.is_server_error and self._wait_for(response) is None:
                raise Unanswered(f"{self._name} failed: {self._detail(response)}", _TRY_AGAIN)
            if not response.has_redirect_location:
                break
            url = url.join(response.headers["location"])
        return response

    def _require_same_server(self, url: httpx2.URL) -> None:
        own = httpx2.URL(self._url)
        if (url.scheme, url.host, url.port) != (own.scheme, own.host, own.port):
            raise KbError(
                f"{self._name} pointed kb to {url.scheme}://{url.netloc.decode()}, which the token is not meant for.",
                "If the server has moved, give kb its new address.",
            )

    def _decoded(self, response: httpx2.Response, reply: type[T]) -> T:
        try:
            return msgspec.json.decode(response.content, type=reply)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise Unanswered(
                f"The reply from {self._url} is not what {self._name} sends: {error}",
                "Check the server's address, and any proxy on the way to it.",
            ) from error

    def _detail(self, response: httpx2.Response) -> str:
        try:
            content = response.json()
        except ValueError:
            # Such as a proxy's page. The status then speaks for it.
            content = None
        parts = [content.get(key) for key in _ERROR_KEYS] if isinstance(content, dict) else []
        said = "; ".join(_words_of(parts)) or response.reason_phrase
        return f"{self.without_token(said)[:_DETAIL_LETTERS]} (HTTP {response.status_code})"

    def without_token(self, text: str) -> str:
        return " ".join(text.replace(self._token, "…").split())


def create_once(create: Callable[[], T], find: Callable[[], T | None]) -> T:
    """A creation that seems to have failed may have worked, or someone else may have got in first."""
    try:
        return create()
    except (Unanswered, Refused) as failure:
        may_exist = isinstance(failure, Unanswered) or failure.status in (409, 422)
        if may_exist and (found := find()) is not None:
            return found
        raise


def _words_of(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _words_of(value.get("message") or " ".join(map(str, value.values())))
    elif isinstance(value, list):
        for item in value:
            yield from _words_of(item)
    elif value:
        yield str(value)


def throttled_for(response: httpx2.Response) -> float | None:
    """How many seconds to wait. GitHub also throttles with 403, which otherwise means a lack of rights."""
    headers = response.headers
    if response.status_code not in (403, 429):
        return None
    spent = "0" in (headers.get("x-ratelimit-remaining"), headers.get("ratelimit-remaining"))
    if not (response.status_code == 429 or spent or "retry-after" in headers or "rate limit" in response.text.lower()):
        return None
    reset = headers.get("x-ratelimit-reset") or headers.get("ratelimit-reset")
    return seconds_asked(headers.get("retry-after"), reset if spent else None)


def seconds_asked(retry_after: str | None, reset: str | None = None) -> float:
    """`reset` is a Unix time. The usual wait stands in for a header that is missing or garbled."""
    with suppress(ValueError):
        if retry_after and retry_after.isdigit():
            return int(retry_after)
        if retry_after:
            return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
        if reset:
            return max(1, int(reset) - time.time())
    return _USUAL_WAIT_SECONDS
