"""Vectors for the words of code: which are made, and what a search does with them and without them."""

import pytest

from kb.base.progress import silently
from kb.base.repository import Repository
from kb.index.code.bags import words_in
from kb.index.code.update import CodeCache
from kb.index.symbols import open_symbols
from tests.code_search.conftest import CART, titles
from tests.support.embedding_server import EmbeddingServer
from tests.support.repos import Repo

MANY_WORDS = "# " + " ".join(f"word{first}{second}" for first in "abcdefghij" for second in "abcdefghij")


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


def embedded(repo, *options):
    return repo.json("index", *options)["code_words_embedded"]


def test_identifiers_fall_into_words_and_encoded_data_gives_none():
    assert words_in("parseHTTPHeader(max_größe) if x2") == ["parse", "http", "header", "max", "größe"]
    assert words_in("digest = 'da39a3ee5e6b4b0d3255bfef95601890afd80709'") == ["digest"]
    assert len(words_in("AbstractSingletonProxyFactoryBeanUtf8Decoder")) == 7


def test_vectors_find_what_words_cannot(code, server):
    code.write({"many.py": MANY_WORDS})
    assert "No vectors yet for 1" in notes(code)
    assert server.texts() == []
    code.kb("index")
    assert (titles(code, "dispatch"), notes(code)) == (["send_receipt"], "")
    assert titles(code, "--lexical", "dispatch") == titles(code, "giraffe") == []
    assert titles(code, "(!)") == []
    code.kb("init")
    assert code.json("status")["caches"]["code_vectors"]["state"] == "fresh"


def test_the_model_reads_each_word_once_and_no_code(code, server):
    code.write({"many.py": MANY_WORDS})
    assert embedded(code) == len(server.texts()) == len(set(server.texts())) > 100
    assert all(text.isalpha() for text in server.texts())
    code.write({"shop/base.py": CART})
    assert embedded(code) == 0


def test_a_search_embeds_a_handful_of_new_words_and_finds_more_by_their_spelling(code, server):
    code.write({"older.py": MANY_WORDS.replace("word", "term")})
    code.kb("index")
    code.write({"shop/paper.py": "def send(): ...\n"})
    assert "send" in titles(code, "dispatch")
    assert embedded(code) == 0
    code.write({"many.py": MANY_WORDS})
    assert "No vectors yet for 101 words of code" in notes(code)
    assert ("send" in titles(code, "dispatch"), titles(code, "wordac")[0]) == (True, "many.py")


def test_two_models_never_mix(code, server, monkeypatch):
    words = embedded(code)
    monkeypatch.setenv("KB_EMBEDDING_MODEL", "other")
    assert embedded(code) == words
    assert titles(code, "dispatch") == ["send_receipt"]


def test_a_model_that_changes_its_size_is_reported_and_a_rebuild_mends_it(code, server):
    words = embedded(code)
    server.size = 300
    assert "another size" in notes(code)
    code.write({"shop/paper.py": "def fold(): ...\n"})
    assert "another size" in notes(code)
    assert embedded(code, "--rebuild", "--only", "vectors") == words + 2
    assert notes(code) == ""


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"\x7f"])
def test_damaged_vectors_are_made_again(code, server, damage):
    words = embedded(code)
    (file,) = (path for path in code.path.glob(".git/kb/code/word-vectors-*") if not path.suffix)
    file.write_bytes(damage(file.read_bytes()))
    assert embedded(code) == words


def test_an_interrupted_run_keeps_its_finished_steps(code, server, monkeypatch):
    words = embedded(code)
    monkeypatch.setattr("kb.index.code.word_vectors._WORDS_PER_STEP", 10)
    vector = server.vector

    def failing_from_the_next_request(*arguments):
        server.failure = (400, {"error": {"message": "Gone."}})
        return vector(*arguments)

    server.vector = failing_from_the_next_request
    assert "Gone." in code.kb("index", "--rebuild", status=2).err
    server.vector, server.failure = vector, None
    assert embedded(code) == words - 10


def test_after_edits_the_vocabulary_is_that_of_a_new_index(code):
    def counts(index):
        return list(index.vocabulary().items()), index.state.passages, len(index.chunks_in("."))

    titles(code, "--lexical", "cart")
    (code.path / "shop/mail.py").unlink()
    code.write({"shop/cart.py": CART.replace("price", "cost"), "shop/paper.py": "def fold(): ...\n"})
    with open_symbols(repository := Repository(code.path)) as symbols:
        cache = CodeCache(repository, symbols, silently)
        updated = cache.read(counts)
        assert updated == counts(cache.rebuild())
    assert {"cost", "fold", "receipt"} & dict(updated[0]).keys() == {"cost", "fold"}


def test_a_failing_model_leaves_the_words(code, server):
    code.kb("index")
    server.failure = (400, {"error": {"message": "No such model."}})
    assert "Searched by words alone" in notes(code)
    assert titles(code, "receipt") == ["send_receipt"]


def test_a_new_worktree_embeds_only_its_own_words(code, server):
    code.kb("index")
    code.git("worktree", "add", "--quiet", "../agent")
    agent = Repo(code.path.parent / "agent")
    agent.write({"shop/paper.py": "def send(): ...\n"})
    assert embedded(agent) == 1
