"""Anthropic's own protocol. Its OpenAI-compatible one ignores the schema."""

from typing import Any

import anthropic

from kb.agents.endpoint import Endpoint
from kb.agents.outcome import Failed
from kb.agents.providers import transport
from kb.agents.providers.provider import Reply, Request, cut_off, refused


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

    def send(self, request: Request) -> Reply:
        schema = anthropic.transform_schema(request.schema)
        try:
            message = self._messages.create(
                model=request.model,
                system=request.system,
                messages=request.messages,
                max_tokens=request.max_tokens,
                output_config={"format": {"type": "json_schema", "schema": schema}},
                timeout=transport.timeout(self._endpoint),
            )
            return _reply(message)
        except anthropic.APIStatusError as error:
            raise transport.refusal(self._endpoint, request.model, error.response) from None
        except anthropic.APIConnectionError as error:
            raise transport.no_answer(self._endpoint, error.__cause__) from None
        except (anthropic.APIError, AttributeError, TypeError, ValueError):
            raise transport.unreadable() from None


def _reply(message: Any) -> Reply:
    flaws = {
        "refusal": refused(),
        "max_tokens": cut_off(),
        "model_context_window_exceeded": Failed("too-long", "The input left the model no room for its reply."),
        "schema_enforcement_failed": Failed("invalid", "The model's reply does not fit the schema."),
    }
    text = "".join(block.text for block in message.content if block.type == "text")
    usage = message.usage
    return Reply(text, usage and usage.input_tokens, usage and usage.output_tokens, flaws.get(message.stop_reason))
