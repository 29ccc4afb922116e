import pytest

from tests.support.embedding_server import EmbeddingServer
from tests.watch.watcher import Watcher


@pytest.fixture
def server(monkeypatch):
    server = EmbeddingServer()
    monkeypatch.setenv("KB_EMBEDDING_URL", server.url)
    monkeypatch.setenv("KB_EMBEDDING_MODEL", "small")
    yield server
    server.stop()


@pytest.fixture
def watch():
    """Starts a watcher, and gives it once it has caught up."""
    watchers = []

    def start(repo, *options, **how):
        watchers.append(watcher := Watcher(repo, *options, **how))
        watcher.next("watching")
        return watcher

    yield start
    for watcher in watchers:
        watcher.kill()
