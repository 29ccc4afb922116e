"""Ollama's own protocol. Through its OpenAI-compatible one, a long input is silently cut to a small context."""

import httpx2
import msgspec

from kb.agents.endpoint import Endpoint
from kb.agents.providers import faults, transport
from kb.agents.providers.provider import Reply, Request, cut_off


class _Message(msgspec.Struct):
    content: str = ""
    thinking: str = ""


class _Answer(msgspec.Struct):
    message: _Message
    done: bool
    done_reason: str = ""
    prompt_eval_count: int | None = None
    eval_count: int | None = None


class OllamaChat:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = transport.http_client(endpoint)
        if endpoint.key:
            self._client.headers["Authorization"] = f"Bearer {endpoint.key}"

    def send(self, request: Request) -> Reply:
        body = {
            "model": request.model,
            "messages": [{"role": "system", "content": request.system}, *request.messages],
            "format": request.schema,
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": request.context, "num_predict": request.max_tokens, "temperature": 0},
        }
        try:
            response = self._client.post(f"{self._endpoint.url}/api/chat", json=body)
        except httpx2.RequestError as error:
            raise faults.no_answer(self._endpoint, error) from None
        if not response.is_success:
            raise faults.from_response(self._endpoint, request.model, response)
        try:
            answer = msgspec.json.decode(response.content, type=_Answer)
        except (msgspec.DecodeError, UnicodeError):
            raise faults.unreadable() from None
        flaw = cut_off() if answer.done_reason == "length" or not answer.done else None
        message = answer.message
        return Reply(message.content, answer.prompt_eval_count, answer.eval_count, flaw, bool(message.thinking))
