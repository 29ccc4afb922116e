"""The ingest as an agent starts it, and the look that the user gets before a quote is pushed."""

import io

import pytest

from kb.cli import output
from tests.ingest.script import BRANCH, choose_a_store, waiting
from tests.support.agents import in_this_process, over_stdio


def test_an_agent_can_start_an_ingest_only_if_it_may_propose(approved, session):
    choose_a_store(session)
    with in_this_process(approved.path) as agent:
        assert "--allow-propose" in agent.error("ingest_chats")

    with over_stdio(approved.path, "--allow-propose") as agent:
        (item,) = agent.call("ingest_chats")["items"]
        again = agent.call("ingest_chats")
        reviewed = agent.ids("search_knowledge", query="login sessions")

    assert item["pending"] and item["title"] in waiting(approved)
    assert again["items"] == [] and "kb review" in again["text"]
    assert item["id"] not in reviewed


@pytest.mark.parametrize(("answer", "status"), [("n", 2), ("y", 0)])
def test_on_a_terminal_the_quotes_are_confirmed_before_a_push(repo, remote, session, monkeypatch, answer, status):
    choose_a_store(session)
    repo.kb("ingest")
    monkeypatch.setattr(output, "has_terminal", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{answer}\n"))

    shown = repo.kb("propose", status=status).out

    (record,) = waiting(repo).values()
    assert record["sources"][0]["quote"] in shown
    assert (BRANCH in remote.refs()) == (answer == "y")


def test_the_quote_of_a_dismissal_is_confirmed_too(repo, remote, session, monkeypatch):
    choose_a_store(session)
    repo.kb("dismiss", *repo.json("ingest")["new"], "--reason", "Too early")
    monkeypatch.setattr(output, "has_terminal", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))

    assert "Redis" in repo.kb("sync", "--push", status=2).out
    assert "knowledge" not in remote.refs()


def test_what_getting_the_branch_ready_found_is_told_once(repo, session):
    choose_a_store(session)
    repo.write({".knowledge/notes.txt": "Mine.\n"})

    for command in (["ingest"], ["chats", "ignore", session.id], ["enrich", "--only", "profile"], ["concepts"]):
        assert repo.kb(*command).err.count("is not kb's") == 1, command
