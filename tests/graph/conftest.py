import pytest

from tests.support.settled import copy_of, settled_template
from tests.support.shop import SHOP


@pytest.fixture(scope="session")
def shop_template(tmp_path_factory):
    return settled_template(tmp_path_factory, SHOP)


@pytest.fixture
def shop(shop_template, tmp_path):
    """Scanned and approved."""
    return copy_of(shop_template, tmp_path / "shop")
