from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE
from tests.support.shop import SHOP, WITH_CACHE


def decisions(repo, *arguments):
    return {one["number"] or one["id"]: one["change"] for one in repo.json("diff", *arguments)["decisions"]}


def edges(repo, *arguments):
    return {(one["change"], one["from"], one["kind"], one["to"]) for one in repo.json("diff", *arguments)["edges"]}


def test_it_speaks_in_decisions_fields_and_rules(approved, decide):
    start = approved.git("rev-parse", "knowledge")
    approved.edit_record(POSTGRES, "scope: technical", "scope: meta\nrules:\n  - forbid_import: pymongo")
    approved.kb("dismiss", "ADR-1", "--reason", "Ancient")
    decide("mail-by-api", supersedes=[approved.id(QUEUE)])
    assert decisions(approved, start) == {
        "ADR-1": "dismissed",
        "ADR-2": "changed",
        "ADR-3": "superseded",
        "mail-by-api": "added",
    }
    text = approved.kb("diff", f"{start}..knowledge").out
    for words in ("scope: technical → meta", "now forbids import pymongo in services/orders/db.py", "Ancient"):
        assert words in text
    assert "no longer forbids import pymongo" in approved.kb("diff", "knowledge", start).out


def test_with_no_arguments_it_shows_the_latest_change_to_a_record(approved):
    approved.commit({MONGO: None})
    approved.settle()
    approved.kb("config", "exclude", "drafts/**")
    assert decisions(approved)["ADR-1"] == "removed" and "ADR-3" not in decisions(approved)


def test_it_speaks_in_nodes_and_edges_between_tags_of_the_code(repo):
    repo.commit(SHOP)
    repo.git("tag", "v1")
    repo.settle()
    repo.commit({"compose.yaml": WITH_CACHE, "web/requirements.txt": "flask==3.0.0\nrequests==2.31.0\njinja2\n"})
    repo.git("tag", "-a", "-m", "Two", "v2")
    repo.settle()
    assert edges(repo, "v1", "v2") == {("added", "web", "uses", "cache")}
    assert {(one["name"], one["change"]) for one in repo.json("diff", "v1", "v2")["nodes"]} == {
        ("cache", "added"),
        ("web", "changed"),
    }
    assert "+pypi:jinja2" in repo.kb("diff", "v1").out
    repo.kb("dismiss", "datastore-db", "--reason", "Gone")
    assert edges(repo) == {("removed", "orders", "uses", "db")}


def test_what_is_proposed_can_be_one_side(approved):
    approved.commit({CACHE: CACHE_TEXT, QUEUE: None})
    approved.kb("scan")
    expected = {"ADR-4": "added", "ADR-3": "removed"}
    assert decisions(approved, "--pending") == decisions(approved, "knowledge", PROPOSAL) == expected
    assert not approved.json("diff", "knowledge", PROPOSAL)["after"]["reviewed"]


def test_a_day_before_the_beginning_makes_everything_new(approved):
    assert set(decisions(approved, "2001-01-01").values()) == {"added"}
    assert "Nothing changed" in approved.kb("diff", "knowledge").err
    assert "neither a commit nor a date" in approved.kb("diff", "last week", status=2).err


def test_a_broken_record_is_a_problem_and_not_a_removal(approved):
    approved.edit_record(QUEUE, "status: accepted", "status: [")
    answer = approved.json("diff")
    assert answer["decisions"] == [] and len(answer["problems"]) == 1


def test_a_record_of_another_kind_is_not_called_a_decision(approved):
    approved.knowledge.commit({"specs/refunds.md": "---\nid: refunds\nkind: spec\ntitle: Add refunds\n---\n"})
    assert [one["kind"] for one in approved.json("diff")["decisions"]] == ["spec"]
    assert approved.kb("diff").out.splitlines() == ["Other records", "  added      Add refunds  spec · refunds"]
