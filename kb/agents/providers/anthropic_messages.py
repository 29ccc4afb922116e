"""Anthropic's own protocol. Its OpenAI-compatible one ignores the schema."""

import re
from typing import Any

import anthropic

from kb.agents.endpoint import Endpoint
from kb.agents.outcome import Failed
from kb.agents.providers import faults, transport
from kb.agents.providers.provider import Reply, Request, cut_off, refused

_NO_SCHEMAS = re.compile(r"output.(config|format)|structured.output", re.I)
# The first leaves out the other two, and some servers cache a prompt unasked.
_INPUT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class AnthropicMessages:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # Given a key, the SDK looks for no profile or credential file.
        self._messages = anthropic.Anthropic(
            base_url=endpoint.url,
            api_key=endpoint.key or transport.NO_KEY,
            max_retries=0,
            open_telemetry=False,
            http_client=transport.http_client(endpoint),
        ).messages
        self._models_without_schemas: set[str] = set()

    def send(self, request: Request) -> Reply:
        fields: dict[str, Any] = {}
        if request.model not in self._models_without_schemas:
            schema = anthropic.transform_schema(request.schema)
            fields["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        try:
            message = self._messages.create(
                model=request.model,
                system=request.system,
                messages=request.messages,
                max_tokens=request.max_tokens,
                timeout=transport.timeout(self._endpoint),
                **fields,
            )
            return _reply(message)
        except anthropic.APIStatusError as error:
            failed = faults.from_response(self._endpoint, request.model, error.response)
            if fields and failed.failure.kind == "rejected" and _NO_SCHEMAS.search(faults.complaint(error.response)):
                self._models_without_schemas.add(request.model)
                return self.send(request)
            raise failed from None
        except anthropic.APIConnectionError as error:
            raise faults.no_answer(self._endpoint, error.__cause__) from None
        except (anthropic.APIError, AttributeError, TypeError, ValueError):
            raise faults.unreadable() from None


def _reply(message: Any) -> Reply:
    flaws = {
        "refusal": refused(),
        "max_tokens": cut_off(),
        "model_context_window_exceeded": Failed("too-long", "The input left the model no room for its reply."),
        "schema_enforcement_failed": Failed("invalid", "The model's reply does not fit the schema."),
    }
    text = "".join(block.text for block in message.content if block.type == "text")
    reasoned = any(block.type in ("thinking", "redacted_thinking") for block in message.content)
    read = sum(getattr(message.usage, name, None) or 0 for name in _INPUT_COUNTS)
    return Reply(text, read, getattr(message.usage, "output_tokens", None), flaws.get(message.stop_reason), reasoned)
