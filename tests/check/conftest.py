import pytest

from tests.support.ruled import Ruled


@pytest.fixture
def ruled(approved):
    """ADR-2 is accepted, and applies to services/orders/db.py."""
    return Ruled(approved.path)
