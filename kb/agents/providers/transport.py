"""The HTTP client of every protocol."""

import ssl
import time
from collections.abc import Iterator

import httpx2

from kb.agents.endpoint import Endpoint
from kb.agents.outcome import stop

# The SDKs insist on a key, although a local server needs none.
NO_KEY = "no-key-was-set"

_CONNECT_SECONDS = 10
_DEADLINE = "kb_deadline"


def http_client(endpoint: Endpoint) -> httpx2.Client:
    def set_deadline(request: httpx2.Request) -> None:
        request.extensions[_DEADLINE] = time.monotonic() + endpoint.seconds

    try:
        # Neither a redirect nor, for a local server, a proxy may take the text anywhere else.
        return httpx2.Client(
            timeout=timeout(endpoint),
            follow_redirects=False,
            trust_env=not endpoint.is_local,
            # Certificates are slow to load, so where there is no TLS the client trusts none.
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if endpoint.url.startswith("http:") else True,
            event_hooks={"request": [set_deadline], "response": [_hold_to_deadline]},
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):
        # The error itself may quote a proxy's password.
        raise stop("A proxy or certificate variable, such as HTTPS_PROXY or SSL_CERT_FILE, cannot be used.") from None


def timeout(endpoint: Endpoint) -> httpx2.Timeout:
    return httpx2.Timeout(endpoint.seconds, connect=_CONNECT_SECONDS)


def _hold_to_deadline(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.SyncByteStream)
    response.stream = _TimedBody(response.stream, response.request.extensions[_DEADLINE])


class _TimedBody(httpx2.SyncByteStream):
    """The client's own limit is on each read, and some servers send blank lines for as long as they are busy."""

    def __init__(self, body: httpx2.SyncByteStream, deadline: float) -> None:
        self._body = body
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._body:
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("The reply took too long.")
            yield chunk

    def close(self) -> None:
        self._body.close()
