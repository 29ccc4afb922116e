import pytest

from tests.concepts.team import ROTATION, concepts, decide, proposed
from tests.support.model_server import PROSE, ModelServer
from tests.support.pages import page

SUMMARY = "Sessions are kept in Redis, which replaced signed cookies."


def answer(agent, text):
    if agent == "clusterer":
        return {"subject": "invoices", "groups": [1] if "Archive" in text else [], "confidence": 0.9}
    if "Redis" in text:
        return {"name": "Sessions and cookies", "summary": SUMMARY}
    return {"name": "Money matters", "summary": "Invoices are numbered without gaps."}


@pytest.fixture
def server():
    with ModelServer(answer) as server:
        yield server.configure()


def test_a_model_names_and_sums_up_and_a_run_without_it_undoes_nothing(team, server):
    found = concepts(team)
    team.kb("approve", "--all")

    # The other name was not in the members' words.
    assert set(found) == {"Sessions and cookies", "Invoice number"}
    assert f"## In a model's words\n\n{SUMMARY}" in found["Sessions and cookies"]["summary"]
    for options in ([], ["--rebuild"], ["--no-model"], ["--no-model", "--rebuild"]):
        assert proposed(team, *options) == set()
    decide(team, ROTATION)
    assert SUMMARY in concepts(team, "--no-model")["Sessions and cookies"]["summary"]
    decide(team, page("tokens", "Replace sessions with tokens", supersedes=["redis"]))
    assert SUMMARY not in concepts(team, "--no-model")["Sessions and cookies"]["summary"]


def test_a_model_places_a_record_that_words_left_alone(team, server):
    decide(team, page("archive", "Archive billing documents for ten years", "That covers each invoice and its number."))
    assert "archive" in team.json("concepts", "--no-model")["loose"]

    assert "archive" in concepts(team)["Invoice number"]["members"]
    assert "archive" in concepts(team, "--no-model", "--rebuild")["Invoice number"]["members"]
    assert all(text.startswith("<record") for text in server.texts())


def test_prose_that_a_person_deleted_stays_deleted(team, server):
    file = concepts(team)["Sessions and cookies"]["file"]
    team.kb("approve", "--all")
    team.knowledge.commit({file: team.knowledge.read(file).partition("\n## In a model's words")[0]})
    assert proposed(team, "--no-model") == proposed(team) == proposed(team, "--rebuild") == set()


def test_a_summary_that_makes_up_a_name_is_not_used(team, server):
    server.answer = lambda agent, text: (
        answer(agent, text) | ({"summary": "It is in Oracle."} if agent[0] == "s" else {})
    )
    assert "named what the records do not" in team.kb("concepts").err
    assert "Oracle" not in team.kb("concepts", "sessions").out


def test_the_core_is_proposed_although_the_model_fails(team, server):
    server.answer = lambda agent, text: PROSE
    assert "of no use" in team.kb("concepts", status=2).err
    assert len(team.json("review")["changes"]) == 2
