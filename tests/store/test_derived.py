import pytest

from kb.base.repository import Repository
from kb.cli import output
from kb.pipeline.derived import Derived, derive
from kb.records.page import BODY
from kb.store.proposal import Proposal
from kb.store.transaction import Writer

TITLE = "Nothing explains redis"


def gap(title=TITLE, body="No decision names it.", key="store redis"):
    return Derived(key, "gap", {"title": title, "grounding": "structural", BODY: body, "## Evidence": "- compose.yaml"})


def propose(repo, *wanted, sought=True):
    def action(store):
        proposal = Proposal(store, "enrich")
        proposal.amend(derive(proposal, wanted, lambda entry: sought))
        proposal.save()
        return [(change.action, change.id) for change in proposal.changes]

    return Writer(Repository(repo.path)).run(action)


@pytest.fixture
def reviewed(approved):
    propose(approved, gap())
    approved.kb("approve", "--all")
    (record,) = approved.json("list", "--kind", "gap")["results"]
    return record


def test_a_page_that_is_no_claim_is_shown_only_to_those_who_ask(approved, reviewed):
    assert reviewed["file"].startswith("facts/gap/")
    assert TITLE not in approved.records() and approved.search("--lexical", "redis") == []
    assert approved.search("--lexical", "--kind", "gap", "redis") == [TITLE]


def test_the_same_page_again_is_no_change_and_another_wording_keeps_its_id(approved, reviewed):
    assert propose(approved, gap()) == []
    assert propose(approved, gap("Why redis?")) == [("changed", reviewed["id"])]
    assert propose(approved, gap()) == []


def test_a_page_is_removed_only_by_a_run_that_sought_it(approved, reviewed):
    assert propose(approved, sought=False) == []
    assert propose(approved) == [("removed", reviewed["id"])]
    assert propose(approved, gap()) == []


def test_an_edit_stands_while_the_rest_follows(approved, reviewed):
    approved.knowledge.replace(reviewed["file"], TITLE, "Ask the platform team")
    propose(approved, gap("Why redis?", "Two services use it."))
    approved.kb("approve", "--all")

    text = approved.knowledge.read(reviewed["file"])
    assert "Ask the platform team" in text and "Two services use it." in text
    assert propose(approved) == []


def test_a_dismissal_holds_until_it_is_lifted(approved):
    ((_, record_id),) = propose(approved, gap())
    approved.kb("dismiss", record_id, "--reason", "It is only a cache")
    assert propose(approved, gap("Why redis?")) == []

    assert "comes back" in approved.kb("restore", record_id).out
    assert propose(approved, gap()) == [("new", record_id)]


def test_edits_that_were_never_approved_come_back_with_their_record(approved, monkeypatch):
    ((_, record_id),) = propose(approved, gap())
    monkeypatch.setattr(output, "has_terminal", lambda: True)
    monkeypatch.setenv("GIT_EDITOR", "sed -i s/names/mentions/")
    approved.kb("edit", record_id)
    approved.kb("dismiss", record_id, "--reason", "Not now")

    approved.kb("restore", record_id)

    assert propose(approved, gap()) == [("restored", record_id)]
    assert "No decision mentions it." in approved.kb("show", "--pending", record_id).out
