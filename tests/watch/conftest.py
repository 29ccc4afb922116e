import pytest

from tests.support.embedding_server import EmbeddingServer


@pytest.fixture
def server(monkeypatch):
    server = EmbeddingServer()
    monkeypatch.setenv("KB_EMBEDDING_URL", server.url)
    monkeypatch.setenv("KB_EMBEDDING_MODEL", "small")
    yield server
    server.stop()
