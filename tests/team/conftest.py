import pytest

from tests.team.forge import Forge


@pytest.fixture
def pair(approved, remote):
    """Two clones that review locally, and have the same three decisions."""
    approved.kb("sync", "--push")
    other = remote.clone("other")
    other.kb("sync")
    return approved, other


@pytest.fixture
def forge(repo, remote):
    """`repo` reviews in pull requests, and has proposed its first scan."""
    repo.kb("init", "--review", "pull-request")
    repo.kb("scan")
    repo.kb("propose")
    return Forge(remote)
