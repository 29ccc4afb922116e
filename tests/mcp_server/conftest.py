import pytest

from tests.support.agents import in_this_process
from tests.support.shop import SHOP


@pytest.fixture
def shop(repo, steps):
    """The sample decisions and the shop's graph, reviewed. ADR-2 forbids pymongo in the order service."""
    return steps.take(repo, _add_the_shop)


def _add_the_shop(repo):
    repo.commit(SHOP)
    repo.settle()
    repo.kb("rule", "add", "ADR-2", "--forbid-import", "pymongo", "--applies-to", "orders/", "--hint", "Use storage.")


@pytest.fixture
def agent(shop):
    with in_this_process(shop.path) as agent:
        yield agent
