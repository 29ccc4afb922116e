import pytest

from tests.concepts.team import RECORDS, decide
from tests.support.repos import Repo, isolate
from tests.support.settled import copy_of


@pytest.fixture(scope="session")
def team_templates(tmp_path_factory):
    """The team's repository before and after its concepts were approved."""
    folder = tmp_path_factory.mktemp("team")
    with pytest.MonkeyPatch.context() as monkeypatch:
        isolate(folder / "home", monkeypatch)
        before = Repo.create(folder / "before")
        before.commit({"README.md": "A shop.\n"})
        before.kb("init")
        decide(before, *RECORDS)
        after = copy_of(before, folder / "after")
        after.kb("concepts")
        after.kb("approve", "--all")
    return before, after


@pytest.fixture
def team(team_templates, tmp_path):
    return copy_of(team_templates[0], tmp_path / "repo")


@pytest.fixture
def gathered(team_templates, tmp_path):
    return copy_of(team_templates[1], tmp_path / "repo")
