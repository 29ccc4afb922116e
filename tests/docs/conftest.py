"""What a reader of the guides is taken to have: the example shop, its remote, a chat and a few neighbours."""

import os
import shutil
import sysconfig

import pytest

from kb.agents import endpoint
from tests.generated import ROOT
from tests.ingest.script import Script
from tests.support.chats import ClaudeSession
from tests.support.model_server import ModelServer
from tests.support.repos import Repo
from tests.support.samples import adr

HOST = "https://git.example.org/acme/"
BILLING = {
    "docs/adr/0001-retry-failed-payments.md": adr(
        "Retry failed payments for three days", "We will retry a failed payment once a day, for three days."
    ),
    "compose.yaml": "services:\n  billing:\n    image: shop/billing\n    environment:\n      ORDERS_URL: http://orders\n",
}
DEPOT = {"docs/adr/0001-use-postgresql.md": adr("Use PostgreSQL for stock", "We will keep the stock in PostgreSQL.")}
EDITOR = """\
#!/bin/sh
printf '\\n## Steps\\n\\n- Add a route for refunds to `orders`.\\n' >> "$1"
"""


@pytest.fixture
def shop(tmp_path, home, monkeypatch):
    """Pushed, and not yet scanned. git reaches no network: the host in the examples is a folder."""
    repo = Repo.create(tmp_path / "shop")
    shutil.copytree(ROOT / "examples" / "shop", repo.path, dirs_exist_ok=True)
    repo.commit({})
    repo.git("config", "--global", f"url.{(tmp_path / 'host').as_uri()}/.insteadOf", HOST)
    repo.git("config", "--global", "protocol.https.allow", "never")
    _host(repo)
    _chat(home, repo)
    (editor := tmp_path / "editor").write_text(EDITOR)
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(editor))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.chdir(repo.path)
    return repo


@pytest.fixture
def reviewed(shop):
    shop.settle()


@pytest.fixture
def neighbours(shop, tmp_path):
    billing, depot = Repo.create(tmp_path / "billing"), Repo.create(tmp_path / "depot")
    for repo, files in ((billing, BILLING), (depot, DEPOT)):
        repo.commit(files)
        repo.settle()
    _host(billing)


@pytest.fixture
def model(monkeypatch):
    """Stands where Ollama would."""
    with ModelServer(Script()) as server:
        monkeypatch.setitem(endpoint._USUAL_URLS, "ollama", server.url)
        yield
        assert server.requests


def _host(repo):
    name = f"{repo.path.name}.git"
    repo.git("init", "--quiet", "--bare", "--initial-branch=main", str(repo.path.parent / "host" / name))
    repo.git("remote", "add", "origin", HOST + name)
    repo.git("push", "--quiet", "--set-upstream", "--all", "origin")


def _chat(home, repo):
    session = ClaudeSession(home, repo.path)
    session.human("Failed mails are lost. Add retries to the mailer.")
    options = {"A dead-letter queue": "Support can replay them from there.", "A table": "It is easier to query."}
    session.asked("Where should mails that keep failing go?", options, "A dead-letter queue")
    session.assistant("I added the queue.")
