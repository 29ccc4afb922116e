"""Chat completions, from OpenAI or a compatible server."""

import re
from typing import Any

import openai

from kb.agents.endpoint import Endpoint
from kb.agents.providers import faults, transport
from kb.agents.providers.provider import Reply, Request, cut_off, refused

# What kb can do without, and how a server words its complaint about each.
_COMPLAINTS = {
    "json_schema": r"response.format|json.schema|structured.output",
    "json_object": r"response.format|json.object|json.mode",
    "temperature": r"temperature",
    "max_tokens": r"max_tokens",
    "max_completion_tokens": r"max_completion_tokens",
}
_FORMATS = ("json_schema", "json_object")
_LIMITS = ("max_tokens", "max_completion_tokens")


class OpenAIChat:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._completions = openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or transport.NO_KEY,
            timeout=transport.timeout(endpoint),
            max_retries=0,
            http_client=transport.http_client(endpoint),
        ).chat.completions.with_raw_response
        self._limits = limit_names(endpoint)
        self._unsupported: dict[str, set[str]] = {}

    def send(self, request: Request) -> Reply:
        unsupported = self._unsupported.setdefault(request.model, set())
        while True:
            features = self._features(unsupported)
            try:
                return self._ask(request, features)
            except openai.APIStatusError as error:
                failed = faults.from_response(self._endpoint, request.model, error.response)
                refuses_a_field = failed.failure.kind == "rejected" or error.status_code in (500, 501)
                feature = refuses_a_field and self._blamed(features, faults.complaint(error.response))
                if not feature:
                    raise failed from None
                unsupported.add(feature)
            except openai.APIConnectionError as error:
                raise faults.no_answer(self._endpoint, error.__cause__) from None
            except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
                raise faults.unreadable() from None

    def _features(self, unsupported: set[str]) -> list[str]:
        """The best of each kind that this model has not refused."""
        kinds = (_FORMATS, ("temperature",), self._limits)
        return [best for kind in kinds if (best := next((one for one in kind if one not in unsupported), None))]

    def _blamed(self, features: list[str], complaint: str) -> str | None:
        # The second name for the limit is never given up, since the caps rest on it.
        optional = (feature for feature in features if feature != self._limits[1])
        return next((feature for feature in optional if re.search(_COMPLAINTS[feature], complaint, re.I)), None)

    def _ask(self, request: Request, features: list[str]) -> Reply:
        messages: list[Any] = [{"role": "system", "content": request.system}, *request.messages]
        fields = dict(_field(feature, request) for feature in features)
        response = self._completions.create(model=request.model, messages=messages, **fields)
        completion = response.parse()
        if getattr(completion, "error", None):
            raise faults.from_response(self._endpoint, request.model, response.http_response)
        return _reply(completion)


def limit_names(endpoint: Endpoint) -> tuple[str, ...]:
    """Some compatible servers silently ignore the newer name, while those that refuse the older one say so."""
    return _LIMITS[::-1] if endpoint.host == "api.openai.com" else _LIMITS


def _field(feature: str, request: Request) -> tuple[str, Any]:
    if feature == "json_schema":
        name = re.sub(r"[^A-Za-z0-9_-]", "_", request.schema["title"])[:64]
        return "response_format", {"type": feature, feature: {"name": name, "schema": request.schema, "strict": True}}
    if feature == "json_object":
        return "response_format", {"type": feature}
    return feature, request.max_tokens if feature in _LIMITS else 0


def _reply(completion: Any) -> Reply:
    choice, usage = completion.choices[0], completion.usage
    message, text = choice.message, choice.message.content or ""
    if not isinstance(text, str):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    flaw = None
    if message.refusal or choice.finish_reason == "content_filter":
        flaw = refused()
    elif choice.finish_reason in ("length", "model_length"):
        flaw = cut_off()
    read, written, total = (getattr(usage, f"{name}_tokens", None) or 0 for name in ("prompt", "completion", "total"))
    # Some servers count the model's reasoning only in the total.
    unlisted = max(total - read - written, 0)
    counted = getattr(getattr(usage, "completion_tokens_details", None), "reasoning_tokens", None)
    shown = getattr(message, "reasoning_content", None) or getattr(message, "reasoning", None)
    return Reply(text, read, written + unlisted, flaw, reasoned=bool(unlisted or counted or shown))
