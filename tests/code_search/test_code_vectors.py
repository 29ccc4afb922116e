"""Vectors for code: how many are made, in which order, and what a search does without them."""

import pytest

from tests.code_search.conftest import CART, titles
from tests.support.embedding_server import EmbeddingServer
from tests.support.repos import Repo


@pytest.fixture
def server(monkeypatch):
    server = EmbeddingServer()
    server.synonyms = {"dispatch": "send"}
    monkeypatch.setenv("KB_EMBEDDING_URL", server.url)
    monkeypatch.setenv("KB_EMBEDDING_MODEL", "small")
    yield server
    server.stop()


def notes(repo):
    return " ".join(repo.json("search", "--kind", "code", "dispatch")["notes"])


def test_vectors_find_what_words_cannot(code, server):
    assert "No vectors yet for 10 code passages" in notes(code)
    assert server.texts() == []
    code.kb("index")
    assert (titles(code, "dispatch"), notes(code)) == (["send_receipt"], "")
    assert titles(code, "--lexical", "dispatch") == []
    code.kb("init")
    assert code.json("status")["caches"]["code_vectors"]["state"] == "fresh"


def test_only_new_content_is_embedded_and_a_search_does_a_handful(code, server, monkeypatch):
    code.kb("index")
    code.write({"shop/cart.py": f"\n\n{CART}"})
    assert code.json("index")["code_embedded"] == 0
    code.write({"shop/paper.py": "def send():\n    pass\n"})
    assert "send" in titles(code, "dispatch")
    monkeypatch.setenv("KB_EMBEDDING_MODEL", "other")
    assert code.json("index")["code_embedded"] == 11


def test_one_run_embeds_the_most_important_and_says_what_is_left(code, server, monkeypatch):
    monkeypatch.setattr("kb.cli.commands.index._CODE_PASSAGES_PER_RUN", 2)
    assert "8 to go. `kb index --all-code`" in code.kb("index").out
    assert {text.partition(" in ")[0] for text in server.texts()} == {"cart", "round price"}
    assert code.json("index")["code_left"] == 6
    assert code.json("index", "--all-code")["code_left"] == 0
    assert len(server.texts()) == 10


def test_a_failing_model_leaves_the_words(code, server):
    code.kb("index")
    server.failure = (400, {"error": {"message": "No such model."}})
    assert "Searched by words alone" in notes(code)
    assert titles(code, "receipt") == ["send_receipt"]


def test_a_new_worktree_embeds_only_its_own_passages(code, server):
    code.kb("index")
    code.git("worktree", "add", "--quiet", "../agent")
    agent = Repo(code.path.parent / "agent")
    agent.write({"shop/paper.py": "def send():\n    pass\n"})
    assert agent.json("index")["code_embedded"] == 1
