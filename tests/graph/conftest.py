import pytest

from tests.support.repos import Repo
from tests.support.shop import SHOP


@pytest.fixture
def shop(tmp_path):
    """Scanned and approved."""
    repo = Repo.create(tmp_path / "shop")
    repo.commit(SHOP)
    repo.settle()
    return repo
