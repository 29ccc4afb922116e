"""Which forge a remote is, and which token is meant for it. Nothing here is sent anywhere."""

import pytest

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.remotes.servers import NoToken, token_for
from kb.review.links import file_url, project_of

GITHUB = "https://github.com/acme/shop"


@pytest.fixture
def at(repo):
    def with_remote(address):
        repo.git("config", "remote.origin.url", address)
        return Repository(repo.path)

    return with_remote


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("https://github.com/acme/shop.git", GITHUB),
        ("https://someone:secret@GitHub.com/acme/shop/", GITHUB),
        ("git@github.com:acme/shop.git", GITHUB),
        ("ssh://git@ssh.github.com:443/acme/shop.git", GITHUB),
        ("git@gitlab.com:acme/web/shop.git", "https://gitlab.com/acme/web/shop/-"),
        ("https://github.com.example.org/acme/shop", None),
        ("https://github.com@example.org/acme/shop", None),
        ("https://gitlab.example.org/acme/shop", None),
        ("https://github.com/acme/..", None),
        ("https://github.com/acme/shop/more", None),
        ("https://[github.com/acme/shop", None),
        ("github.com/acme/shop", None),
        ("/srv/git/shop.git", None),
    ],
)
def test_a_remote_is_known_by_its_exact_host(at, address, page):
    assert file_url(at(address), "main", "a.py", 3) == (page and f"{page}/blob/main/a.py#L3")


def test_a_short_name_is_known_by_what_git_makes_of_it(repo, at):
    repo.git("config", "url.git@github.com:.insteadOf", "hub:")
    assert project_of(at("hub:acme/shop")).url == GITHUB


def test_a_path_cannot_leave_its_link(at):
    url = file_url(at(GITHUB), "main", "a) [b]#c.md", 2)
    assert url == f"{GITHUB}/blob/main/a%29%20%5Bb%5D%23c.md?plain=1#L2"


@pytest.mark.parametrize("address", ["https://example.org/git/acme/shop.git", "git@example.org:acme/shop.git"])
def test_a_gitlab_that_is_served_from_a_folder(repo, at, address):
    repo.kb("config", "gitlab_url", "example.org/git/")
    project = project_of(at(address))
    assert (project.path, project.server.api_url) == ("acme/shop", "https://example.org/git/api/v4")


@pytest.mark.parametrize(
    ("variables", "host", "meant"),
    [
        ({}, "github.com", "GH_TOKEN"),
        ({}, "gitlab.com", "GITLAB_TOKEN"),
        ({"GH_HOST": "github.com"}, "github.com", "GH_TOKEN"),
        ({"GH_HOST": "example.org"}, "github.com", "GH_TOKEN"),
        ({"GH_HOST": "example.org"}, "example.org", "GH_ENTERPRISE_TOKEN"),
        ({"GITHUB_SERVER_URL": "https://example.org"}, "example.org", "GH_TOKEN"),
        ({"GITHUB_SERVER_URL": "https://example.org"}, "github.com", None),
        ({"GITLAB_HOST": "example.org"}, "example.org", "GITLAB_TOKEN"),
        ({"GITLAB_HOST": "example.org"}, "gitlab.com", None),
        ({"CI_SERVER_URL": "https://example.org"}, "gitlab.com", None),
    ],
)
def test_each_token_is_for_one_server(at, monkeypatch, variables, host, meant):
    tokens = {name: name for name in ("GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN")}
    for name, value in (tokens | variables).items():
        monkeypatch.setenv(name, value)
    server = project_of(at(f"https://{host}/acme/shop")).server
    if meant:
        assert token_for(server) == meant
    else:
        with pytest.raises(NoToken):
            token_for(server)


def test_no_token_travels_unencrypted(at, monkeypatch):
    monkeypatch.setenv("GITLAB_HOST", "http://example.org")
    monkeypatch.setenv("GITLAB_TOKEN", "secret")
    with pytest.raises(KbError, match="unencrypted"):
        token_for(project_of(at("git@example.org:acme/shop")).server)


def test_the_teams_settings_name_no_server(scanned, at):
    scanned.knowledge.replace("kb.yaml", "review: local", "review: local\ngithub_url: https://example.org")
    assert project_of(at("https://example.org/acme/shop")) is None


@pytest.mark.parametrize("address", ["ftp://example.org", "https://me:secret@example.org", "https://", "a.org:port"])
def test_an_address_that_is_none_is_not_stored(repo, address):
    assert "must look like" in repo.kb("config", "github_url", address, status=2).err
    assert repo.json("config", "github_url") == {"github_url": None}
