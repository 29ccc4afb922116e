"""What a server's error means for the run, and what the user can do about it."""

import re
import time
from email.utils import parsedate_to_datetime

import httpx2

from kb.agents.endpoint import Endpoint
from kb.agents.outcome import BUSY, Failed, stop

_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input|request) (is )?too (long|large)|too many tokens", re.I
)
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|not a valid model|model not exist", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|API usage limits", re.I)
_BAD_KEY = re.compile(r"valid API key|API key not valid|(incorrect|invalid) API key", re.I)
_LETTERS_QUOTED = 300


def no_answer(endpoint: Endpoint, cause: BaseException | None) -> Failed:
    if isinstance(cause, httpx2.ReadTimeout | httpx2.WriteTimeout):
        message = f"The model did not answer in {endpoint.seconds:g} seconds. See `kb config model_timeout`."
        return Failed("timeout", message, again=True)
    if isinstance(cause, httpx2.ReadError | httpx2.WriteError | httpx2.RemoteProtocolError):
        return Failed("server", "The model server broke off the connection.", again=True)
    why = f" ({cause})" if isinstance(cause, httpx2.ConnectError) else ""
    check = "Start it with `ollama serve`, or check" if endpoint.provider == "ollama" else "Check that it runs, and"
    reason = f"The model server at {endpoint.url} cannot be reached{why}. {check} `kb config model_url`."
    return Failed("stopped", reason, again=True, cause="unreachable")


def unreadable() -> Failed:
    return Failed("server", "The server's reply is not a chat reply. Check `kb config model_url` and `model_provider`.")


def from_response(endpoint: Endpoint, model: str, response: httpx2.Response) -> Failed:
    status, said = response.status_code, complaint(response)
    if hopeless := _hopeless(endpoint, model, status, said):
        return hopeless
    if status == 413 or _TOO_LONG.search(said):
        return Failed("too-long", "The input is too long for the model. Check `kb config model_context`.")
    wait = _wait(response.headers)
    if status in (429, 503, 529):
        state = "keeps limiting the rate" if status == 429 else "stays unavailable"
        return Failed("stopped", f"The model server {state}. Try again later.", again=True, wait=wait, cause=BUSY)
    message = f"The model server answered {status}: {' '.join(endpoint.without_key(said).split())[:_LETTERS_QUOTED]}"
    # A gateway that has sent 200 already reports a later failure in the body.
    if status >= 500 or status in (200, 408, 409):
        return Failed("server", message, again=True, wait=wait)
    return Failed("rejected", message)


def complaint(response: httpx2.Response) -> str:
    """The error's own words. The rest of the body may echo the input, whose words must not be taken for them."""
    try:
        body = response.json()
    except (ValueError, RecursionError):
        return response.text
    error = body[0] if isinstance(body, list) and body else body
    error = error.get("error", error) if isinstance(error, dict) else error
    if isinstance(error, dict) and isinstance(error.get("message"), str):
        labels = [label for key in ("code", "param") if isinstance(label := error.get(key), str)]
        return f"{error['message']} ({', '.join(labels)})" if labels else error["message"]
    return error if isinstance(error, str) else response.text


def _hopeless(endpoint: Endpoint, model: str, status: int, said: str) -> Failed | None:
    if status in (404, 405) or _NO_MODEL.search(said):
        check = f"Get it with `ollama pull {model}`, or check" if endpoint.provider == "ollama" else "Check"
        reason = f"{endpoint.url} does not know the model {model}. {check} `kb config model` and `model_url`."
        return stop(reason, "no-model")
    if status in (401, 403) or _BAD_KEY.search(said):
        verdict = "refused the key in" if endpoint.key else "wants a key. Set"
        return stop(f"The model server {verdict} ${endpoint.key_variable}.", "no-access")
    if status == 402 or _NO_CREDIT.search(said):
        return stop("The account at the model's provider has no credit left.", "no-credit")
    if 300 <= status < 400:
        return stop(f"{endpoint.url} redirects, and kb does not follow. Check `kb config model_url`.", "redirected")
    return None


def _wait(headers: httpx2.Headers) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) / per_second
    try:
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0.0)
    except (ValueError, OverflowError):
        return None
