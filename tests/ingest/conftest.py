import pytest

from tests.ingest.script import Script
from tests.support.chats import ClaudeSession
from tests.support.model_server import ModelServer


@pytest.fixture
def session(home, repo):
    return ClaudeSession(home, repo.path)


@pytest.fixture
def model():
    """A configured model that keeps every window and finds nothing, until a test tells it more."""
    script = Script()
    with ModelServer(script) as server:
        script.server = server.configure()
        yield script
