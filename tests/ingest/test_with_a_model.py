import shutil

import pytest

from tests.ingest.script import BRANCH, CENTS, CENTS_TITLE, another, choose_a_store, topics, waiting
from tests.support import model_server


def test_a_second_ingest_makes_no_model_call_and_no_diff(repo, session, model):
    session.human(CENTS)
    model.finds(CENTS_TITLE, CENTS)
    repo.kb("ingest")
    calls, refs = model.calls(), repo.refs()

    repo.kb("ingest")
    shutil.rmtree(repo.path / ".git/kb/chats")
    repo.kb("ingest")

    assert CENTS_TITLE in waiting(repo)
    assert (model.calls(), repo.refs()) == (calls, refs)


def test_only_the_new_window_of_a_conversation_is_sent(repo, session, model):
    session.human(CENTS)
    repo.kb("ingest")
    session.wait(minutes=90)
    session.human("Next, the invoices.")
    model.server.requests.clear()

    repo.kb("ingest")

    assert model.calls() == 2
    assert not any(CENTS in text for text in model.server.texts())


def test_each_topic_goes_to_its_extractor_and_each_kind_to_its_folder(repo, session, model):
    rule, goal = "A refund is possible for 30 days after delivery.", "Checkout should work without an account."
    cause = "The export hangs because `services/orders/db.py` never returns its connection to the pool."
    for said, topic in ((rule, "business"), (goal, "product"), ("The export hangs, see SHOP-42.", "debugging")):
        session.wait(minutes=60)
        session.human(said)
        model.triages(said, domain=topics(topic))
    session.assistant(f"{cause} I closed it in a finally block, and the test passes.")
    model.finds("Refunds end 30 days after delivery", rule, kind="business-rule")
    model.finds("Checkout needs no account", goal, kind="intent")
    model.finds("The export hangs on a leaked connection", cause, kind="problem", solution="Close it, as SHOP-42 did.")

    repo.kb("ingest")

    assert [model.calls(agent) for agent in ("decision", "business-rule", "intent", "problem")] == [3, 1, 1, 1]
    folders = {record["file"].rpartition("/")[0] for record in waiting(repo).values()}
    assert folders == {"facts/business-rule", "facts/intent", "facts/problem"}
    (problem,) = waiting(repo, "--kind", "problem").values()
    text = repo.git("show", f"{BRANCH}:{problem['file']}")
    assert "## Solution\n\nClose it" in text and problem["tags"] == ["SHOP-42"]
    repo.kb("approve", "--all")
    assert [found["id"] for found in repo.json("why", "services/orders/db.py")["results"]] == [problem["id"]]


@pytest.mark.parametrize(
    ("axis", "negative"),
    [
        ("relevance", {"label": "off-topic"}),
        ("domain", {"topics": []}),
        ("quality", {"label": "routine"}),
        ("linkage", {"label": "general"}),
    ],
)
def test_triage_drops_a_window_only_when_an_axis_is_firmly_negative(repo, session, model, axis, negative):
    for said, confidence in (("Doubtful words.", 0.59), ("Idle words.", 0.6)):
        session.wait(minutes=60)
        session.human(said)
        model.triages(said, **{axis: negative | {"confidence": confidence}})

    assert repo.json("ingest")["windows"] == {"kept": 1, "dropped": 1, "repeat": 0, "unfinished": 0}

    assert ["Doubtful" in text for text in model.server.texts("decision")] == [True]
    shown = repo.kb("chats", "audit", "--dropped").out
    assert "Idle words." in shown and f"{axis}:" in shown and "“Doubtful" not in shown
    assert "“Doubtful" in repo.kb("chats", "audit", session.id).out


@pytest.mark.parametrize("reply", ["EMPTY", "CUT_OFF", "PROSE", "REFUSAL"])
def test_a_bad_reply_is_reported_and_tried_again(repo, session, model, reply):
    session.human(CENTS)
    choose_a_store(session)
    model.finds(CENTS_TITLE, CENTS)
    model.broken["decision"] = getattr(model_server, reply)

    first = repo.kb("ingest")
    assert "The model failed on 1 window" in first.err
    assert len(waiting(repo)) == 1

    model.broken.clear()
    repo.kb("ingest")
    assert CENTS_TITLE in waiting(repo)


def test_a_window_that_is_too_much_for_the_model_is_halved(repo, session, model):
    session.human("Start with the totals.")
    session.human(CENTS)
    model.finds(CENTS_TITLE, CENTS)
    found = {"findings": [model.findings[0][2]]}
    model.broken["decision"] = lambda text: (
        model_server.CUT_OFF if text.count("PERSON:") > 1 else found if CENTS in text else {"findings": []}
    )

    assert repo.json("ingest")["failures"] == []
    assert CENTS_TITLE in waiting(repo)


def test_a_failed_triage_keeps_the_window(repo, session, model):
    session.human(CENTS)
    model.finds(CENTS_TITLE, CENTS)
    model.broken["triage"] = model_server.REFUSAL

    assert repo.json("ingest")["windows"]["unfinished"] == 1
    assert CENTS_TITLE in waiting(repo)


def test_a_model_that_answers_nothing_is_no_empty_result(repo, session, model):
    session.human(CENTS)
    model.broken = dict.fromkeys(("triage", "decision"), model_server.EMPTY)

    assert "the model finished no window" in repo.kb("ingest", status=2).out


def test_a_cap_stops_the_run_and_the_next_one_goes_on(repo, session, model):
    choose_a_store(session)
    session.human(CENTS)
    model.finds(CENTS_TITLE, CENTS)
    model.server.configure(model_prices=["test-model=10/10"])

    assert "Stopped" in repo.kb("ingest", "--max-cost", "0.0001", status=2).err
    assert (model.calls(), len(waiting(repo))) == (0, 1)

    repo.kb("ingest")
    assert CENTS_TITLE in waiting(repo)


def test_a_dry_run_estimates_and_no_model_spares_the_model(repo, session, model):
    session.human(CENTS)

    usage = repo.json("ingest", "--dry-run")["usage"]
    assert repo.json("ingest", "--no-model")["usage"] is None

    assert usage["estimated"] and usage["calls"] == 5 and usage["tokens"] > 0
    assert model.calls() == 0
    repo.kb("ingest")
    assert model.calls() == 2


def test_an_answer_is_not_proposed_twice_when_the_model_finds_it_too(repo, session, model):
    choose_a_store(session)
    model.finds("Sessions expire by themselves", "Expires keys by itself, and we run it already.")

    assert len(repo.json("ingest")["new"]) == 1


def test_a_prompt_that_is_sent_again_is_not_read_again(repo, session, model, home):
    session.human(CENTS)
    model.finds(CENTS_TITLE, CENTS)
    repo.kb("ingest")
    calls = model.calls()
    another(home, repo, 1).human(f"{CENTS}!")

    assert repo.json("ingest")["windows"]["repeat"] == 1

    assert model.calls() == calls
    assert len(waiting(repo)[CENTS_TITLE]["sources"]) == 2


def test_a_model_adds_to_a_turn_from_which_a_plain_choice_was_taken(repo, session, model):
    plain = "Let's use SQLite instead of Postgres for the job queue because it needs no server."
    session.human(f"{plain} {CENTS}")
    assert len(repo.json("ingest", "--no-model")["new"]) >= 1
    repo.kb("approve", "--all")
    model.finds("The job queue needs no server", plain)
    model.finds(CENTS_TITLE, CENTS)

    assert [change["title"] for change in repo.json("ingest")["changes"]] == [CENTS_TITLE]
