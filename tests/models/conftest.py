import pytest

from kb.agents import caller, endpoint
from tests.models.finder import echo
from tests.support.model_server import ModelServer


@pytest.fixture(autouse=True)
def no_key_from_an_earlier_test(monkeypatch):
    monkeypatch.setattr(endpoint, "_taken_keys", {})


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(caller, "_FIRST_WAIT_SECONDS", 0.0001)


@pytest.fixture
def server():
    with ModelServer(echo) as server:
        yield server.configure()


@pytest.fixture
def priced(server):
    """An input token is free, and each request reserves a dollar: a cent for each token that it may write."""
    return server.configure("ollama", model_prices=["test-model=0/10000"])


@pytest.fixture(params=["openai", "anthropic", "ollama"])
def any_server(request, server):
    return server.configure(request.param)
