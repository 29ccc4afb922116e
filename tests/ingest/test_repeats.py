import datetime

import pytest

from kb.query.briefing.items import NOTICE
from tests.ingest.script import BRANCH, CENTS, CENTS_TITLE, another, waiting
from tests.support.embedding_server import EmbeddingServer
from tests.support.samples import MONGO, POSTGRES


def say(home, repo, model, number, title):
    session = another(home, repo, number)
    session.human(said := f"To be clear: {title.lower()} ({number}).")
    model.finds(title, said)
    return session


@pytest.mark.parametrize(
    ("first", "second", "records"),
    [
        ("Use Postgres for invoices", "Store invoices in PostgreSQL", 1),
        ("Use Redis for sessions", "Use Redis instead of Memcached for sessions", 1),
        ("Use Redis for sessions", "Use Memcached instead of Redis for sessions", 2),
        ("Use Redis for sessions", "Do not use Redis for sessions", 2),
        ("Retry failed webhooks 3 times", "Retry failed webhooks 5 times", 2),
        ("Migrate from Jest to Vitest", "Migrate from Vitest to Jest", 2),
        ("Login session storage layer", "Login session storage layer in Redis", 2),
        ("Retry failed outgoing webhooks", "Retry failed outgoing webhooks manually", 2),
        ("Ship orders over 100 euros for free", "Ship orders over 500 euros for free", 2),
        ("Retry 3 times with 5 seconds", "Retry 5 times with 3 seconds", 2),
        ("Turn on telemetry by default", "Turn off telemetry by default", 2),
        ("Encrypt logs before archiving", "Encrypt logs after archiving", 2),
        ("Orders call billing", "Billing calls orders", 2),
        ("Send receipts synchronously", "Send receipts asynchronously", 2),
    ],
)
def test_a_rewording_is_a_repeat_and_a_reversal_is_not(repo, model, home, first, second, records):
    say(home, repo, model, 1, first)
    repo.kb("ingest")
    say(home, repo, model, 2, second)
    repo.kb("ingest")

    found = waiting(repo)
    assert len(found) == records
    assert sum(len(record["sources"]) for record in found.values()) == 2


@pytest.mark.parametrize(("with_vectors", "records"), [(True, 1), (False, 2)])
def test_vectors_tell_a_paraphrase_that_words_do_not(repo, model, home, monkeypatch, with_vectors, records):
    say(home, repo, model, 1, "Use Postgres for invoices")
    repo.kb("ingest")
    say(home, repo, model, 2, "Use Postgres as the relational database for invoices")
    server = EmbeddingServer()
    server.synonyms = dict.fromkeys(("as", "the"), "for") | {"relational": "postgres", "database": "invoices"}
    if with_vectors:
        monkeypatch.setenv("KB_EMBEDDING_URL", server.url)
        monkeypatch.setenv("KB_EMBEDDING_MODEL", "words")
    try:
        notes = repo.kb("ingest").err
    finally:
        server.stop()
    assert len(waiting(repo)) == records
    assert ("by their words alone" in notes) != with_vectors


def test_a_repeat_of_a_document_becomes_its_further_source_and_survives_scans(approved, model, home):
    session = say(home, approved, model, 1, "Store orders in Postgres")

    assert approved.json("ingest")["confirmed"] == [approved.id(POSTGRES)]
    approved.kb("approve", "--all")

    assert approved.rescan() == {}
    approved.replace(POSTGRES, "Refunds need", "Refunds and credits need")
    approved.settle()
    paths = [source["path"] for source in approved.record(POSTGRES)["sources"]]
    assert paths == [POSTGRES, f"chat:claude-code/{session.id}"]
    assert approved.json("ingest")["changes"] == []


def test_a_further_source_that_was_declined_is_not_offered_again(approved, model, home):
    session = say(home, approved, model, 1, "Store orders in Postgres")
    approved.kb("dismiss", *approved.json("ingest")["confirmed"], "--reason", "Adds nothing")
    session.human(again := "As I said, PostgreSQL for orders.")
    model.finds("PostgreSQL for orders", again)

    assert approved.json("ingest")["changes"] == []
    assert len(approved.record(POSTGRES)["sources"]) == 1


def test_ignoring_a_conversation_takes_back_its_further_source(approved, model, home):
    session = say(home, approved, model, 1, "Store orders in Postgres")
    approved.kb("ingest")

    approved.kb("chats", "ignore", session.id)

    assert BRANCH not in approved.refs()


def test_a_record_that_a_person_wrote_gets_a_further_source(approved, session, model):
    approved.kb("new", CENTS_TITLE, "--decision", "Amounts are integer cents.")
    record_id = approved.id(CENTS_TITLE)
    session.human(CENTS)
    model.finds("Use integer cents for amounts", CENTS)

    assert approved.json("ingest")["confirmed"] == [record_id]
    approved.kb("approve", "--all")
    assert approved.json("ingest")["changes"] == [] and approved.rescan() == {}


def test_a_record_that_kb_served_gains_nothing_from_that_conversation(approved, session, model):
    session.tool("Bash", {"command": "kb search orders"}, f"{approved.id(POSTGRES)} {NOTICE}")
    session.human(said := "Right, so Postgres holds our orders.")
    model.finds("Store orders in Postgres", said)

    assert approved.json("ingest")["changes"] == []


def test_a_record_that_waits_in_another_proposal_gets_its_source_once_approved(scanned, model, home):
    say(home, scanned, model, 1, "Store orders in Postgres")
    assert scanned.json("ingest")["changes"] == []

    scanned.kb("approve", "--all")
    assert scanned.json("ingest")["confirmed"] == [scanned.id(POSTGRES)]


def test_going_back_to_a_superseded_decision_is_a_new_one(approved, model, home):
    old = approved.record(MONGO)
    assert datetime.date.fromisoformat(approved.record(POSTGRES)["date"]).year < 2026
    say(home, approved, model, 1, old["title"])

    result = approved.json("ingest")

    assert result["close_to"] == {result["new"][0]: old["id"]}
