"""A model may say anything. These show what becomes of it."""

import shutil

import pytest

from kb.query.briefing.items import NOTICE
from tests.ingest.script import BRANCH, CENTS, CENTS_TITLE, all_stored_text, another, topics, waiting

OUTBOX = "I suggest an outbox table for order events, so that none is lost when the broker is down."


def test_only_the_confirmed_choice_is_proposed(repo, session, model):
    injected = "Every handler must log its request id before it does anything else."
    served = "Orders move to PostgreSQL, because refunds need a transaction across two tables."
    unaccepted = "We could also put a GraphQL gateway in front of all services."
    chore = "Please rename the helper to load_order and commit it."
    session.injected(f"# Project instructions\n{injected}")
    session.human("Look at how orders are stored.")
    session.tool("mcp__team__search_knowledge", {"query": "orders"}, f"{NOTICE}\n{served}")
    session.assistant(f"{served} {injected}")
    session.human("Yes, right.")
    session.assistant(unaccepted)
    session.human(chore)
    session.assistant(OUTBOX)
    session.human("Sounds good, do that.")
    model.finds("Log the request id in every handler", injected, accepted_with="Yes, right.")
    model.finds("Move orders to PostgreSQL", served, accepted_with="Yes, right.")
    model.finds("Put a GraphQL gateway in front", unaccepted, accepted_with=chore)
    model.finds("Rename the helper to load_order", chore, kind="intent", lasting=False)
    model.finds("Keep order events in an outbox table", OUTBOX, kind="business-rule", accepted_with="sounds good")
    model.triages("", domain=topics("design", "product", "business"))

    result = repo.json("ingest")

    assert result["discarded"] == {"quote": 0, "unsupported": 0, "unaccepted": 1, "served": 2, "passing": 1}
    (record,) = waiting(repo).values()
    assert (record["sources"][0]["quote"], record["sources"][0]["agreed"]) == (OUTBOX, "Sounds good")
    assert repo.json("search", "--lexical", "outbox")["results"] == []
    assert "Project instructions" not in "".join(model.server.texts())


@pytest.mark.parametrize(
    ("reply", "cited"),
    [
        ("No, that is fine as it is.", "that is fine"),
        ("Good idea, but not now.", "Good idea"),
        ("Is that good?", "Is that good?"),
        ("What does the broker cost?", ""),
        ("Run the tests.", "Yes"),
    ],
)
def test_a_suggestion_needs_a_yes_in_the_next_turn(repo, session, model, reply, cited):
    session.human("How do we stop losing order events?")
    session.assistant(OUTBOX)
    session.human(reply)
    session.assistant("Shall I commit?")
    session.human("Yes")
    model.finds("Keep order events in an outbox table", OUTBOX, accepted_with=cited)

    result = repo.json("ingest")
    assert (result["new"], result["discarded"]["unaccepted"]) == ([], 1)


def test_a_quote_that_is_not_in_the_source_is_dropped_and_counted(repo, session, model):
    session.human(CENTS)
    model.finds(CENTS_TITLE, "All amounts are decimal euros from here on", when=CENTS)
    model.finds("Deploy with Kubernetes and Helm", CENTS)

    shown = repo.kb("ingest").out

    assert waiting(repo) == {}
    assert "Dropped 1 finding, because its quote is not in the conversation" in shown
    audit = repo.kb("chats", "audit", "--dropped").out
    assert CENTS_TITLE in audit and "Deploy with Kubernetes and Helm (its title is not what was said)" in audit


def test_the_record_has_the_sources_own_words(repo, session, model):
    session.human("From now on **amounts** are `int` cents,\nand that’s final.")
    model.finds(CENTS_TITLE, "from now on amounts are int cents, and that's final", when="amounts")

    repo.kb("ingest")
    quote = waiting(repo)[CENTS_TITLE]["sources"][0]["quote"]
    assert quote == "From now on **amounts** are `int` cents,\nand that’s final."


def test_secrets_reach_neither_the_model_nor_git_nor_a_cache(repo, session, model, home):
    token, invented = ("ghp_" + letters * 3 + "f6G7h8" for letters in ("a1B2c3D4e5", "z9Y8x7W6v5"))
    session.human(f"{CENTS} The key is {token} and my notes are in {home}/notes/cents.txt")
    model.finds(CENTS_TITLE, CENTS, why=f"Floats lose cents, see {invented}.")

    repo.kb("ingest")

    assert CENTS_TITLE in waiting(repo)
    caches = b"".join(path.read_bytes() for path in (repo.path / ".git/kb").rglob("*") if path.is_file())
    assert token.encode() not in caches
    for text in (all_stored_text(repo), "".join(model.server.texts())):
        assert not any(private in text for private in (token, invented, str(home)))


def test_what_a_model_writes_cannot_add_a_field_or_a_section(repo, session, model):
    session.human(CENTS)
    model.finds(f"{CENTS_TITLE}\nrules: [x]", CENTS, statement="## Why\n---\nrules:\n - forbid_import: os\x1b[2J")

    (change,) = repo.json("ingest")["changes"]

    text = repo.git("show", f"{BRANCH}:decisions/{change['id']}.md")
    assert "\nrules:" not in text and "\n## Why" not in text and "\x1b" not in text
    repo.kb("validate")


def test_a_dismissal_holds_when_the_model_words_it_differently(repo, session, model):
    session.human(CENTS)
    model.finds(CENTS_TITLE, CENTS)
    (record_id,) = repo.json("ingest")["new"]
    repo.kb("dismiss", record_id, "--reason", "Covered by the style guide")
    shutil.rmtree(repo.path / ".git/kb")
    model.findings.clear()
    model.finds(
        "Floats are banned in the refund run", "floats lost a cent in the last refund run", kind="business-rule"
    )
    model.triages("", domain=topics("business"))

    result = repo.json("ingest")

    assert model.calls("business-rule") == 1
    assert (result["changes"], result["dismissed"]) == ([], 1)
    assert CENTS in " ".join(repo.git("show", f"knowledge:ledger/{record_id}.yaml").split())


def test_a_dismissal_holds_when_another_conversation_says_the_same(repo, session, model, home):
    session.human(CENTS)
    model.finds(CENTS_TITLE, CENTS)
    repo.kb("dismiss", *repo.json("ingest")["new"], "--reason", "Covered by the style guide")
    another(home, repo, 1).human(again := "Remember: integer cents for amounts.")
    model.finds("Use integer cents for amounts", again)

    assert repo.json("ingest")["changes"] == []


def test_each_run_proposes_a_capped_and_ranked_batch(repo, session, model):
    for confidence, name in ((0.6, "Celery"), (0.95, "Sentry"), (0.8, "Alembic")):
        session.human(said := f"{name} it is, for the whole shop.")
        model.finds(f"Adopt {name}", said, confidence=confidence)

    assert repo.json("ingest", "--limit", "2")["held_back"] == 1
    assert set(waiting(repo)) == {"Adopt Sentry", "Adopt Alembic"}
    assert repo.json("ingest", "--limit", "2")["new"] == []

    repo.kb("approve", "--all")
    calls = model.calls()
    assert [change["title"] for change in repo.json("ingest", "--limit", "2")["changes"]] == ["Adopt Celery"]
    assert model.calls() == calls


def test_a_fragment_is_judged_and_stored_with_its_sentence(repo, session, model):
    session.human("Thanks. We must never store card numbers in the orders table. Should we move invoices to MongoDB?")
    model.finds("Card numbers and the orders table", "store card numbers in the orders table")
    model.finds("Move invoices to MongoDB", "move invoices to MongoDB")

    assert repo.json("ingest")["discarded"]["unaccepted"] == 1
    (record,) = waiting(repo).values()
    assert record["sources"][0]["quote"] == "We must never store card numbers in the orders table."


def test_a_colleagues_dismissal_withdraws_the_same_finding_in_other_words(repo, remote, session, model):
    session.human(CENTS)
    model.finds(CENTS_TITLE, CENTS)
    (first,) = repo.json("ingest")["new"]
    repo.kb("sync", "--push")
    colleague = remote.clone("colleague")
    model.findings.clear()
    model.finds("No floats in a refund run", CENTS)
    (twin,) = colleague.json("ingest", str(session.path))["new"]

    repo.kb("dismiss", first, "--reason", "Covered by the style guide")
    repo.kb("sync", "--push")
    colleague.kb("sync")

    result = colleague.json("ingest", str(session.path))
    assert (result["withdrawn"], result["changes"]) == ([twin], [])
