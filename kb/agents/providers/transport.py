"""The HTTP client of every protocol, and what its errors mean for the run."""

import re
import time
from email.utils import parsedate_to_datetime

import httpx2

from kb.agents.endpoint import Endpoint
from kb.agents.outcome import Failed, stop

# The SDKs insist on a key, although a local server needs none.
NO_KEY = "no-key-was-set"

_CONNECT_SECONDS = 10
_TOO_LONG = re.compile(r"context[ _](length|size|window)|(prompt|input) (is )?too (long|large)|too many tokens", re.I)
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|not a valid model", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.I)


def http_client(endpoint: Endpoint) -> httpx2.Client:
    # Neither a redirect nor, for a local server, a proxy may take the text anywhere else.
    return httpx2.Client(timeout=timeout(endpoint), follow_redirects=False, trust_env=not endpoint.is_local)


def timeout(endpoint: Endpoint) -> httpx2.Timeout:
    return httpx2.Timeout(endpoint.seconds, connect=_CONNECT_SECONDS)


def no_answer(endpoint: Endpoint, cause: BaseException | None) -> Failed:
    if isinstance(cause, httpx2.ReadTimeout | httpx2.WriteTimeout):
        message = f"The model did not answer in {endpoint.seconds:g} seconds. See `kb config model_timeout`."
        return Failed("timeout", message, again=True)
    if isinstance(cause, httpx2.ReadError | httpx2.WriteError | httpx2.RemoteProtocolError):
        return Failed("server", "The model server broke off the connection.", again=True)
    reason = f"The model server at {endpoint.url} cannot be reached. Check that it runs, and `kb config model_url`."
    return Failed("stopped", reason, again=True)


def unreadable() -> Failed:
    return Failed("server", "The server's reply is not a chat reply. Check `kb config model_url` and `model_provider`.")


def refusal(endpoint: Endpoint, model: str, response: httpx2.Response) -> Failed:
    status, body = response.status_code, response.text
    if status in (401, 403):
        variable = f"${endpoint.key_variable}"
        return stop(f"The model server {'refused the key in' if endpoint.key else 'wants a key. Set'} {variable}.")
    if status == 402 or _NO_CREDIT.search(body):
        return stop("The account at the model's provider has no credit left.")
    if status in (404, 405) or _NO_MODEL.search(body):
        return stop(f"{endpoint.url} does not know the model {model}. Check `kb config model` and `model_url`.")
    if status < 400:
        return stop(f"{endpoint.url} redirects, and kb does not follow. Check `kb config model_url`.")
    wait = _wait(response.headers.get("retry-after"))
    if status == 429:
        return Failed("stopped", "The model server keeps limiting the rate. Try again later.", again=True, wait=wait)
    if status == 413 or _TOO_LONG.search(body):
        return Failed("too-long", "The input is too long for the model. Check `kb config model_context`.")
    message = f"The model server answered {status}: {' '.join(endpoint.without_key(body).split())[:300]}"
    if status >= 500 or status in (408, 409):
        return Failed("server", message, again=True, wait=wait)
    return Failed("rejected", message)


def _wait(retry_after: str | None) -> float | None:
    if retry_after is None:
        return None
    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    except ValueError:
        return None
