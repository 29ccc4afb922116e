"""Vectors from an OpenAI-compatible server, and how the sidecar keeps them."""

import pytest

from tests.support.embedding_server import EmbeddingServer
from tests.support.samples import CACHE, CACHE_TEXT, QUEUE, adr

# Shares no word with any record, so only vectors can answer it.
PARAPHRASE = "postbag"


@pytest.fixture
def server(approved):
    server = EmbeddingServer()
    server.synonyms = {"postbag": "mail", "tariffs": "prices"}
    approved.kb("config", "embedding_url", server.url)
    approved.kb("config", "embedding_model", "small")
    yield server
    server.stop()


def add_records(repo, count):
    repo.commit({f"docs/adr/00{number}-rule.md": adr(f"Rule {number}", "We obey.") for number in range(10, 10 + count)})
    repo.kb("scan")
    repo.kb("approve", "--all", "--kind", "decision")


def test_vectors_find_what_words_cannot(approved, server):
    assert approved.json("index")["embedded"] == 3
    assert approved.search(PARAPHRASE) == [QUEUE]
    assert approved.search("--lexical", PARAPHRASE) == []
    assert approved.search("--status", "superseded", PARAPHRASE) == []


def test_only_new_content_is_embedded(approved, server):
    approved.kb("index")
    approved.edit_record(QUEUE, "status: accepted", "status: deprecated")
    approved.kb("index", "--only", "lexical", "--rebuild")
    assert approved.json("index")["embedded"] == 0
    assert approved.json("index", "--rebuild")["embedded"] == 3


def test_a_search_embeds_a_handful_of_missing_records_and_no_more(approved, server):
    approved.kb("index")
    approved.commit({CACHE: CACHE_TEXT})
    approved.settle()
    assert approved.search("tariffs")[0] == CACHE
    add_records(approved, 5)
    server.requests.clear()
    answer = approved.json("search", "obey tariffs")
    assert server.texts() == ["obey tariffs"]
    assert len(answer["results"]) == 5
    assert "No vectors yet for 5 records" in answer["notes"][0]
    assert approved.json("status")["caches"]["vectors"] == {"state": "behind", "behind": 5}


@pytest.mark.parametrize("size", [256, 300])
def test_vectors_of_two_models_are_never_mixed(approved, server, size):
    add_records(approved, 2)
    approved.kb("index")
    approved.kb("config", "embedding_model", "other")
    server.size = size
    answer = approved.json("search", f"{PARAPHRASE} refunds")
    assert [hit["title"] for hit in answer["results"]] == ["Use PostgreSQL for orders"]
    assert "kb index" in answer["notes"][0]
    assert approved.json("index")["embedded"] == 5
    assert approved.search(PARAPHRASE) == [QUEUE]


def test_a_model_that_changes_size_under_one_name_is_noticed(approved, server):
    approved.kb("index")
    server.size = 300
    assert "--rebuild" in approved.json("search", "mail")["notes"][0]


def test_with_the_server_stopped_search_answers_by_words_and_says_so(approved, server):
    approved.kb("index")
    server.stop()
    answer = approved.json("search", "shoppers")
    assert len(answer["results"]) == 1
    assert "words alone" in answer["notes"][0]
    assert "did not answer" in answer["notes"][0]


def test_a_damaged_table_of_vectors_is_gathered_again(approved, server):
    approved.kb("index")
    (table,) = (approved.path / ".git" / "kb").rglob("*.npy")
    table.write_bytes(table.read_bytes()[:200])
    assert approved.search(PARAPHRASE) == [QUEUE]


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        ((401, {"error": {"message": "Incorrect key: secret-for-kb"}}), "refused the key"),
        ((404, {"error": {"message": "No such model for secret-for-kb"}}), "No such model"),
        ((200, {"data": []}), "one vector for each text"),
        ((200, "a login page"), "one vector for each text"),
    ],
)
def test_a_failure_is_reported_and_never_kept(approved, server, monkeypatch, failure, words):
    monkeypatch.setenv("KB_EMBEDDING_KEY", "secret-for-kb")
    server.failure = failure
    message = approved.kb("index", status=2).err
    assert words in message
    assert "secret-for-kb" not in message
    server.failure = None
    assert approved.json("index")["embedded"] == 3


def test_only_the_key_that_the_user_chose_is_sent(approved, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-the-application")
    monkeypatch.setenv("OPENAI_ORG_ID", "for-the-application")
    approved.kb("index")
    assert "for-the-application" not in str(server.requests[-1][0])
    approved.kb("config", "embedding_key_variable", "OPENAI_API_KEY")
    approved.kb("search", "mail")
    assert server.requests[-1][0]["Authorization"] == "Bearer for-the-application"


def test_a_repository_cannot_choose_the_endpoint(approved, server):
    approved.kb("config", "--unset", "embedding_url")
    approved.knowledge.commit({"kb.yaml": f"format: 1\nembedding_url: {server.url}\n"})
    assert approved.search("shoppers") == [QUEUE]
    assert server.requests == []
