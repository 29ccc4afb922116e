"""Chat completions, from OpenAI or a compatible server."""

import re
from typing import Any

import openai

from kb.agents.endpoint import Endpoint
from kb.agents.outcome import Failed
from kb.agents.providers import transport
from kb.agents.providers.provider import Reply, Request, cut_off, refused

_LIMITS = ("max_tokens", "max_completion_tokens")
# How a server words its complaint about each field that kb can do without.
_COMPLAINTS = {
    "response_format": r"response_format|json_schema",
    "temperature": r"temperature",
    "max_tokens": r"max_tokens",
    "max_completion_tokens": r"max_completion_tokens",
}


class OpenAIChat:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._completions = openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or transport.NO_KEY,
            timeout=transport.timeout(endpoint),
            max_retries=0,
            http_client=transport.http_client(endpoint),
        ).chat.completions
        # Some compatible servers silently ignore the newer name, while those that refuse the older one say so.
        self._limits = _LIMITS[::-1] if endpoint.host == "api.openai.com" else _LIMITS
        self._unsupported: dict[str, set[str]] = {}

    def send(self, request: Request) -> Reply:
        messages: list[Any] = [{"role": "system", "content": request.system}, *request.messages]
        while True:
            fields = self._optional_fields(request)
            try:
                return _reply(self._completions.create(model=request.model, messages=messages, **fields))
            except openai.APIStatusError as error:
                failed = transport.refusal(self._endpoint, request.model, error.response)
                if not self._learns_from(error, failed, request.model, fields):
                    raise failed from None
            except openai.APIConnectionError as error:
                raise transport.no_answer(self._endpoint, error.__cause__) from None
            except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
                raise transport.unreadable() from None

    def _optional_fields(self, request: Request) -> dict[str, Any]:
        unsupported = self._unsupported.setdefault(request.model, set())
        name = re.sub(r"[^A-Za-z0-9_-]", "_", request.schema["title"])[:64]
        schema = {"name": name, "schema": request.schema, "strict": True}
        fields = {"response_format": {"type": "json_schema", "json_schema": schema}, "temperature": 0}
        limit = self._limits[self._limits[0] in unsupported]
        return {key: value for key, value in fields.items() if key not in unsupported} | {limit: request.max_tokens}

    def _learns_from(self, error: openai.APIStatusError, failed: Failed, model: str, sent: dict[str, Any]) -> bool:
        if failed.failure.kind != "rejected" and error.status_code not in (500, 501):
            return False
        # The second name for the limit is never given up, since the caps rest on it.
        named = (key for key in sent if key != self._limits[1] and re.search(_COMPLAINTS[key], error.response.text))
        field = next(named, None)
        if field:
            self._unsupported[model].add(field)
        return field is not None


def _reply(completion: Any) -> Reply:
    choice, usage = completion.choices[0], completion.usage
    text = choice.message.content or ""
    if not isinstance(text, str):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    flaw = None
    if choice.message.refusal or choice.finish_reason == "content_filter":
        flaw = refused()
    elif choice.finish_reason == "length":
        flaw = cut_off()
    return Reply(text, usage and usage.prompt_tokens, usage and usage.completion_tokens, flaw)
