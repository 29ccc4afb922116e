import pytest

from tests.support.model_server import ModelServer
from tests.support.portfolio import Person, decision, node


@pytest.fixture
def person(tmp_path):
    """Stands in a folder that is no repository."""
    (tmp_path / "desk").mkdir()
    return Person(tmp_path / "desk")


@pytest.fixture
def shop(person):
    return person.project(
        "shop",
        decision("orders", "Use PostgreSQL for orders"),
        decision("adrs", "Record architecture decisions"),
        decision("retries", "Retry failed webhook deliveries with backoff"),
        node("service", "cartservice", dependencies=["pypi:flask", "pypi:psycopg2"]),
        node("datastore", "main", technology="postgresql"),
    )


@pytest.fixture
def depot(person, shop):
    return person.project(
        "depot",
        decision("orders", "Use MongoDB for orders"),
        decision("adrs", "Record architecture decisions"),
        decision("hooks", "Failed webhook calls go to a dead-letter table"),
        node("service", "cart", dependencies=["npm:express", "npm:pg"]),
    )


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server.configure()
