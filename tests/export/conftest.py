import pytest

from tests.export.jira_server import Jira
from tests.export.linear_server import Linear
from tests.export.notion_server import Notion
from tests.export.specs import approve, name_the_forge
from tests.support.repos import isolate
from tests.support.samples import SAMPLES
from tests.support.settled import copy_of, settled_template


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("LINEAR_API_KEY", "JIRA_API_TOKEN", "NOTION_TOKEN", "GITHUB_SERVER_URL", "GH_HOST"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    repo = settled_template(tmp_path_factory, SAMPLES)
    with pytest.MonkeyPatch.context() as monkeypatch:
        isolate(tmp_path_factory.mktemp("export") / "home", monkeypatch)
        approve(repo)
        return name_the_forge(repo)


@pytest.fixture
def shop(template, tmp_path):
    return copy_of(template, tmp_path / "shop")


def _served(kind, monkeypatch):
    server = kind()
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()
    assert not server.violations


@pytest.fixture(params=[Linear, Jira], ids=lambda kind: kind.name)
def tracker(request, monkeypatch):
    yield from _served(request.param, monkeypatch)


@pytest.fixture(params=[Linear, Jira, Notion], ids=lambda kind: kind.name)
def service(request, monkeypatch):
    yield from _served(request.param, monkeypatch)


@pytest.fixture
def jira(monkeypatch):
    yield from _served(Jira, monkeypatch)


@pytest.fixture
def notion(monkeypatch):
    yield from _served(Notion, monkeypatch)
