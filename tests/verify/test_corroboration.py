"""What the graph bears out is proposed as corroborated, and people have the last word."""

import pytest

from tests.support.samples import adr
from tests.support.settled import copy_of, settled_template
from tests.verify.projects import ORDERS, SYSTEM, settled

NO_STORE = {
    "compose.yaml": "services:\n  orders:\n    build: services/orders\n  catalog:\n    build: services/catalog\n",
    "services/orders/requirements.txt": "flask\n",
    "services/orders/app.py": "import flask\n",
}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return settled_template(tmp_path_factory, SYSTEM)


@pytest.fixture
def repo(template, tmp_path):
    return copy_of(template, tmp_path / "project")


def standing(repo, source=ORDERS):
    record = repo.records()[source]
    return record["grounding"], record["same_as"]


def corroborate(repo, status=0):
    repo.kb("verify", status=status)
    repo.kb("approve", "--all")


def test_links_are_proposed_once_outlast_scans_and_go_with_their_evidence(repo):
    before = repo.refs()
    repo.kb("verify", "--dry-run")
    assert repo.refs() == before
    assert repo.json("verify")["changed"]
    proposed = repo.refs()
    assert not repo.json("verify")["changed"]
    assert (repo.refs(), standing(repo)) == (proposed, ("stated", []))
    repo.kb("approve", "--all")
    repo.replace(ORDERS, "We will use", "From today we will use")
    repo.settle()
    assert standing(repo) == ("corroborated", ["datastore-db"])
    assert repo.json("verify")["changes"] == []
    repo.commit(NO_STORE)
    repo.settle()
    corroborate(repo, status=1)
    assert standing(repo) == ("stated", [])
    repo.kb("validate")


def test_a_record_that_a_person_wrote_is_linked_and_its_waiting_link_follows_the_graph(repo):
    repo.kb("new", "Reports read replicas", "-m", "We use PostgreSQL.")
    repo.kb("new", "One owner", "-m", "The catalog service owns prices.")
    assert len(repo.json("verify")["changes"]) == 3
    repo.commit(NO_STORE)
    repo.kb("scan")
    repo.kb("approve", "--kind", "datastore", "--kind", "service")
    corroborate(repo, status=1)
    assert standing(repo, "Reports read replicas") == ("stated", [])
    assert standing(repo, "One owner") == ("corroborated", ["service-catalog"])


def test_a_store_with_a_digit_in_its_name_bears_out_its_choice(tmp_path):
    files = {
        ORDERS: adr("1. Use Neo4j", "We will use Neo4j."),
        "compose.yaml": "services:\n  db:\n    image: neo4j:5\n",
    }
    repo = settled(tmp_path, files)
    corroborate(repo)
    assert standing(repo) == ("corroborated", ["datastore-db"])


def test_a_dismissed_link_is_not_proposed_again(repo):
    repo.kb("verify")
    repo.kb("dismiss", "ADR-1")
    repo.replace(ORDERS, "We will use", "From today we will use")
    repo.settle()
    assert repo.json("verify")["changes"] == []
    assert standing(repo) == ("stated", [])


def test_a_persons_own_links_stay(repo):
    corroborate(repo)
    repo.edit_record(ORDERS, "datastore-db", "service-orders")
    assert repo.json("verify")["changes"] == []


def test_a_record_that_waits_elsewhere_is_left_until_later(repo):
    repo.replace(ORDERS, "We will use", "From today we will use")
    repo.kb("scan")
    assert repo.json("verify")["changes"] == []
    repo.kb("approve", "--all")
    assert len(repo.json("verify")["changes"]) == 1


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_scan_may_change_or_remove_a_record_whose_link_waits(repo, is_deleted):
    repo.kb("verify")
    repo.commit({ORDERS: None if is_deleted else SYSTEM[ORDERS].replace("We will use", "From today we will use")})
    repo.settle()
    assert repo.pending() == {}
    assert ORDERS not in repo.records() if is_deleted else standing(repo) == ("corroborated", ["datastore-db"])


def test_an_older_clone_proposes_nothing(repo):
    repo.replace(ORDERS, "We will use", "From today we will use")
    repo.settle()
    repo.git("push", "--quiet", ".", "HEAD:refs/heads/ahead")
    repo.git("reset", "--quiet", "--hard", "HEAD~")
    report = repo.json("verify")
    assert report["changes"] == []
    assert "Pull first" in report["notes"][-1]


def test_a_clone_with_no_identity_still_gets_its_findings(repo, home):
    repo.commit({"services/orders/old.py": "import pymongo\n"})
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    report = repo.json("verify", status=1)
    assert len(report["findings"]) == 1
    assert "No links to the graph were proposed" in report["notes"][-1]
