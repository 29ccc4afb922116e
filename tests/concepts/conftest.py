import pytest

from tests.concepts.team import RECORDS, decide
from tests.support.repos import Repo


@pytest.fixture
def team(tmp_path):
    repo = Repo.create(tmp_path / "repo")
    repo.commit({"README.md": "A shop.\n"})
    repo.kb("init")
    decide(repo, *RECORDS)
    return repo


@pytest.fixture
def gathered(team):
    team.kb("concepts")
    team.kb("approve", "--all")
    return team
