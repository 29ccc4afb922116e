import os
import shutil
from types import SimpleNamespace

import pytest

from kb.remotes import api, gitlab
from tests.forges.github_stand_in import GitHubStandIn
from tests.forges.gitlab_stand_in import GitLabStandIn
from tests.forges.hosting import host_at
from tests.forges.stand_in import TOKEN
from tests.support.repos import Repo, isolate
from tests.support.samples import SAMPLES
from tests.support.settled import copy_of


@pytest.fixture(autouse=True)
def no_forge_in_the_environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GH_", "GITHUB_", "GITLAB_", "CI_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the clients would have slept."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, time=lambda: 1_800_000_000)
    for module in (api, gitlab):
        monkeypatch.setattr(module, "time", clock)
    return slept


@pytest.fixture
def serve(repo, remote, monkeypatch):
    """Starts a stand-in, and names it as the environment would."""
    started = []

    def start(product):
        if product == "gitlab":
            server = GitLabStandIn(remote)
            address, variables = f"{server.origin}/acme/shop.git", {"GITLAB_HOST": server.origin, "GITLAB_TOKEN": TOKEN}
        elif product == "enterprise":
            server = GitHubStandIn(remote, enterprise=True)
            repo.kb("config", "github_url", server.origin)
            address, variables = "git@127.0.0.1:acme/shop.git", {"GH_ENTERPRISE_TOKEN": TOKEN}
        else:
            server = GitHubStandIn(remote)
            address = "https://github.com/acme/shop"
            variables = {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_API_URL": server.origin}
            variables["GITHUB_TOKEN"] = TOKEN
        started.append(server)
        server.token_variable = next(name for name in variables if name.endswith("TOKEN"))
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        host_at(repo, remote, address)
        return server

    yield start
    for server in started:
        server.stop()
        assert not server.violations, server.violations[0]


@pytest.fixture(params=["github", "gitlab"])
def forge(request, serve):
    return serve(request.param)


@pytest.fixture
def github(serve):
    return serve("github")


@pytest.fixture(scope="session")
def scanned_team(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    with pytest.MonkeyPatch.context() as monkeypatch:
        isolate(folder / "home", monkeypatch)
        repo, remote = Repo.create(folder / "repo"), Repo.create(folder / "remote.git", "--bare")
        repo.commit({**SAMPLES, "services/orders/db.py": "URL = 'postgres://'\n"})
        repo.git("remote", "add", "origin", remote.path.as_uri())
        repo.git("push", "--quiet", "--set-upstream", "origin", "main")
        repo.kb("init", "--review", "pull-request")
        repo.kb("scan")
    return repo, remote


@pytest.fixture
def team(scanned_team, repo, remote):
    """Reviews in pull requests. Three decisions wait, and nothing of kb's is pushed.

    The copies take the places of `repo` and `remote`, which other fixtures hold too.
    """
    (its_repo, its_remote), address = scanned_team, repo.git("config", "remote.origin.url")
    for place in (repo.path, remote.path):
        shutil.rmtree(place)
    shutil.copytree(its_remote.path, remote.path)
    copy_of(its_repo, repo.path).git("config", "remote.origin.url", address)
    return repo
