import pytest

from tests.enrich.script import FILES, Script
from tests.enrich.wiki import Wiki
from tests.support.model_server import ModelServer
from tests.support.repos import Repo


@pytest.fixture
def shop(tmp_path):
    repo = Repo.create(tmp_path / "shop")
    repo.commit(FILES)
    return repo


@pytest.fixture
def model():
    with ModelServer(Script()) as server:
        yield server.configure()


@pytest.fixture
def wiki(shop):
    with Wiki() as server:
        shop.kb("config", "lookup_url", server.url)
        yield server
        server.shutdown()
    assert server.mistakes == []
