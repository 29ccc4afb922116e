import pytest

from tests.spec.designs import ADRS
from tests.support.settled import copy_of, settled_template
from tests.support.shop import SHOP


@pytest.fixture(scope="session")
def decided(tmp_path_factory):
    return settled_template(tmp_path_factory, SHOP | ADRS)


@pytest.fixture
def shop(decided, tmp_path):
    return copy_of(decided, tmp_path / "shop")
