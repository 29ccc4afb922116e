"""One module for each protocol. Each loads its SDK, so only the chosen one is imported."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from kb.agents.endpoint import Endpoint
from kb.agents.providers.provider import Provider


def open_provider(endpoint: Endpoint) -> Provider:
    with _without_ambient_settings():
        if endpoint.provider == "anthropic":
            from kb.agents.providers.anthropic_messages import AnthropicMessages

            return AnthropicMessages(endpoint)
        if endpoint.provider == "ollama":
            from kb.agents.providers.ollama_chat import OllamaChat

            return OllamaChat(endpoint)
        from kb.agents.providers.openai_chat import OpenAIChat

        return OpenAIChat(endpoint)


@contextmanager
def _without_ambient_settings() -> Iterator[None]:
    """An SDK takes keys, headers and logging from variables that are meant for the user's own application."""
    names = [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]
    withheld = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(withheld)
