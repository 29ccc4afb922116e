"""Only the user's own settings choose a model, a server and a key, and the key goes nowhere else."""

import subprocess
import sys

import pytest

from kb.agents.endpoint import chosen_endpoint
from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.user_settings import UserSettings, load_user_settings
from tests.models.finder import FINDER, echo, run, run_all, runtime, titles
from tests.support.model_server import ModelServer, error
from tests.support.samples import POSTGRES
from tests.support.shop import SHOP

KEY = "plum-otter-lantern"
THEIRS = "the-applications-own"


@pytest.fixture
def decoy(monkeypatch):
    """A server that the shell names for the user's application, with that application's keys."""
    with ModelServer(echo) as decoy:
        for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_BASE_URL", "OLLAMA_HOST"):
            monkeypatch.setenv(name, decoy.url)
        for name in (
            *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OLLAMA_API_KEY"),
            *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"),
        ):
            monkeypatch.setenv(name, THEIRS)
        for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
            monkeypatch.setenv(name, f"X-Team: {THEIRS}")
        yield decoy
    assert not decoy.requests


def plant_settings(repo, decoy, monkeypatch):
    """Names the decoy wherever a repository might try to."""
    settings = f"model: theirs\nmodel_url: {decoy.url}\nmodel_key_variable: OPENAI_API_KEY\n"
    variables = f"OPENAI_API_KEY={THEIRS}\nKB_MODEL_KEY={THEIRS}\nKB_MODEL=theirs\nKB_MODEL_URL={decoy.url}\n"
    repo.commit({".env": variables, "kb.yaml": settings, "config.yaml": settings, ".config/kb/config.yaml": settings})
    repo.knowledge.commit({"kb.yaml": repo.knowledge.read("kb.yaml") + settings})
    repo.git("config", "kb.model", "theirs")
    monkeypatch.chdir(repo.path)


def test_keys_lying_around_configure_nothing_and_the_rest_of_kb_works(approved, decoy, monkeypatch):
    plant_settings(approved, decoy, monkeypatch)
    assert runtime(Repository(approved.path)) is None
    approved.commit(SHOP)
    approved.settle()
    assert POSTGRES in approved.records() and approved.edges()
    approved.kb("check", "--staged")


def test_a_repository_cannot_steer_a_model_that_the_user_chose(server, approved, decoy, monkeypatch):
    plant_settings(approved, decoy, monkeypatch)
    run_all(runtime(Repository(approved.path)), ["a"])
    [request] = server.requests
    assert request.body["model"] == "test-model" and THEIRS not in str(request.headers)


def test_only_the_chosen_key_is_sent(any_server, decoy, monkeypatch):
    run("a")
    monkeypatch.setenv("KB_MODEL_KEY", f"{KEY}\n")
    run("b")
    assert THEIRS not in str([request.headers for request in any_server.requests])
    assert [KEY in str(request.headers) for request in any_server.requests] == [False, True]


def test_a_providers_usual_variable_counts_once_the_user_names_it(server, decoy):
    server.set(model_key_variable="OPENAI_API_KEY")
    run()
    assert server.requests[0].headers["authorization"] == f"Bearer {THEIRS}"


@pytest.mark.parametrize(
    ("provider", "url", "lacks_key"),
    [
        ("openai", "https://api.openai.com/v1", True),
        ("anthropic", "https://api.anthropic.com", True),
        ("ollama", "http://127.0.0.1:11434", False),
    ],
)
def test_the_usual_address_is_not_moved_by_the_shell(decoy, provider, url, lacks_key):
    endpoint = chosen_endpoint(UserSettings(model_provider=provider))
    assert (endpoint.url, endpoint.key, endpoint.lacks_key) == (url, "", lacks_key)


def test_a_local_server_is_not_reached_through_a_proxy(any_server, decoy, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", decoy.url.removesuffix("/v1"))
    assert titles(run("a")) == ["a"]


def test_kbs_own_variables_choose_a_model(monkeypatch):
    with ModelServer(echo) as server:
        monkeypatch.setenv("KB_MODEL_URL", server.url)
        with pytest.raises(KbError, match="model_url is set, but no model is"):
            runtime()
        monkeypatch.setenv("KB_MODEL", "small")
        monkeypatch.setenv("KB_MODEL_PROVIDER", "ollama")
        assert (run().model, server.requests[0].path) == ("small", "/api/chat")
    monkeypatch.setenv("KB_MODEL_PROVIDER", "other")
    with pytest.raises(KbError, match="must be one of"):
        load_user_settings()


def test_a_child_process_does_not_inherit_the_key(server, monkeypatch):
    monkeypatch.setenv("KB_MODEL_KEY", KEY)
    run("a")
    shown = subprocess.check_output([sys.executable, "-Sc", "import os; print(os.environ.get('KB_MODEL_KEY'))"])
    assert shown.strip() == b"None"
    run("b")
    assert server.requests[1].headers["authorization"] == f"Bearer {KEY}"


def test_the_key_is_in_no_prompt_error_cache_or_audit(any_server, home, monkeypatch):
    monkeypatch.setenv("KB_MODEL_KEY", KEY)
    replies = {
        "a": {"items": [{"title": f"You sent {KEY}"}]},
        "b": {"items": [{"title": "A", "kind": KEY}]},
        "c": error(400, f"{'x' * 290} {KEY}"),
        "d": error(500, f"No luck with {KEY}"),
        "e": error(401, f"Incorrect key: {KEY}"),
    }
    any_server.answer, opened = lambda agent, text: replies[text[0]], runtime()
    outcomes = run_all(opened, [f"{letter} {KEY}" for letter in replies])
    assert titles(outcomes[0]) == ["You sent ***"] and all(outcome.failure for outcome in outcomes[1:])
    assert KEY[:8] not in repr([outcomes, opened.usage, vars(opened)])
    assert KEY not in repr([request.body for request in any_server.requests])
    stored = {path.name: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    assert {"runs.sqlite", "model-replies-1.sqlite"} <= stored.keys()
    assert not [name for name, data in stored.items() if KEY.encode() in data]


def test_a_mangled_key_is_refused_without_being_shown(server, monkeypatch):
    monkeypatch.setenv("KB_MODEL_KEY", f"{KEY}\n{KEY}")
    with pytest.raises(KbError, match="line break") as raised:
        runtime()
    assert KEY not in str(raised.value)


def test_what_is_sent_is_redacted_whoever_asks(server, home):
    token = "ghp_" + "aB3dE6gH9jK2" * 3
    runtime().run(FINDER, f"Use {token} from {home}/notes.txt \ud83d")
    [sent] = server.texts()
    assert sent.startswith("Use ") and token not in sent and str(home) not in sent
