import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.repos import Repo, isolate
from tests.support.samples import MONGO, POSTGRES, QUEUE, SAMPLES
from tests.support.steps import Steps

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    # Python would otherwise search every module and test for cycles, again and again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home folder, or settings that the environment happens to hold."""
    return isolate(tmp_path / "home", monkeypatch)


@pytest.fixture(scope="session")
def steps():
    return Steps()


@pytest.fixture
def repo(tmp_path, steps):
    """Three decision documents, committed and not yet scanned."""
    return steps.take(Repo(tmp_path / "repo"), _create)


@pytest.fixture
def scanned(repo, steps):
    return steps.take(repo, _scan)


@pytest.fixture
def approved(scanned, steps):
    return steps.take(scanned, _approve)


@pytest.fixture
def remote(repo, tmp_path, steps):
    """A bare repository that is `repo`'s origin."""
    steps.take(repo, _publish)
    return Repo(tmp_path / "remote.git")


def _create(repo):
    Repo.create(repo.path).commit({**SAMPLES, "services/orders/db.py": "URL = 'postgres://'\n"})


def _scan(repo):
    repo.kb("scan")


def _approve(repo):
    repo.kb("approve", "--all")
    assert set(repo.records()) == {MONGO, POSTGRES, QUEUE}


def _publish(repo):
    path = repo.path.with_name("remote.git")
    repo.git("init", "--quiet", "--bare", "--initial-branch=main", os.fspath(path))
    repo.git("remote", "add", "origin", path.as_uri())
    repo.git("push", "--quiet", "--set-upstream", "origin", "main")


def pytest_xdist_auto_num_workers():
    """Tests wait much of the time, for git, a server or the disk."""
    return (os.cpu_count() or 1) + 2
