import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.repos import Repo, isolate
from tests.support.samples import MONGO, POSTGRES, QUEUE, SAMPLES

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home folder, or settings that the environment happens to hold."""
    return isolate(tmp_path / "home", monkeypatch)


@pytest.fixture
def repo(tmp_path):
    """Three decision documents, committed and not yet scanned."""
    repo = Repo.create(tmp_path / "repo")
    repo.commit({**SAMPLES, "services/orders/db.py": "URL = 'postgres://'\n"})
    return repo


@pytest.fixture
def scanned(repo):
    repo.kb("scan")
    return repo


@pytest.fixture
def approved(scanned):
    scanned.kb("approve", "--all")
    assert set(scanned.records()) == {MONGO, POSTGRES, QUEUE}
    return scanned


@pytest.fixture
def remote(repo, tmp_path):
    """A bare repository that is `repo`'s origin."""
    path = tmp_path / "remote.git"
    repo.git("init", "--quiet", "--bare", "--initial-branch=main", os.fspath(path))
    repo.git("remote", "add", "origin", path.as_uri())
    repo.git("push", "--quiet", "--set-upstream", "origin", "main")
    return Repo(path)
