import pytest

from tests.support.repos import Repo
from tests.team.forge import Forge


@pytest.fixture
def pair(approved, remote, steps):
    """Two clones that review locally, and have the same three decisions."""
    return steps.take(approved, _share), Repo(remote.path.with_name("other"))


@pytest.fixture
def forge(repo, remote, steps):
    """`repo` reviews in pull requests, and has proposed its first scan."""
    steps.take(repo, _propose)
    return Forge(remote)


def _share(repo):
    repo.kb("sync", "--push")
    Repo(repo.path.with_name("remote.git")).clone("other").kb("sync")


def _propose(repo):
    repo.kb("init", "--review", "pull-request")
    repo.kb("scan")
    repo.kb("propose")
