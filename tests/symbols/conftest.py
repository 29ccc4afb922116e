import pytest

from tests.support.repos import Repo


@pytest.fixture
def code(tmp_path):
    """An empty repository, with no commit and no knowledge branch."""
    return Repo.create(tmp_path / "code")
