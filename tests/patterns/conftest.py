import pytest

from tests.patterns.teams import family, nygard
from tests.support.repos import Repo


@pytest.fixture
def team_with(tmp_path):
    def reviewed(files):
        repo = Repo.create(tmp_path / "team")
        repo.commit(files)
        repo.kb("scan")
        repo.kb("approve", "--all")
        return repo

    return reviewed


@pytest.fixture
def team(team_with):
    return team_with(family(nygard))
