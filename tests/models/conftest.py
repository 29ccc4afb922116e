import pytest

from kb.agents import endpoint
from tests.models.finder import echo
from tests.support.model_server import ModelServer


@pytest.fixture(autouse=True)
def no_key_from_an_earlier_test(monkeypatch):
    monkeypatch.setattr(endpoint, "_taken_keys", {})


@pytest.fixture
def server():
    with ModelServer(echo) as server:
        yield server.configure()


@pytest.fixture(params=["openai", "anthropic", "ollama"])
def any_server(request, server):
    return server.configure(request.param)
