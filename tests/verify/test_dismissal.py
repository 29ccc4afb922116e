"""A finding can be dismissed for good."""

import pytest

from tests.support.settled import copy_of, settled_template
from tests.verify.projects import SYSTEM, drift


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return settled_template(tmp_path_factory, SYSTEM | {"services/orders/old.py": "import pymongo\n"})


@pytest.fixture
def repo(template, tmp_path):
    return copy_of(template, tmp_path / "project")


def test_it_holds_in_another_clone_and_for_other_places_until_restored(repo):
    (finding,) = drift(repo)
    assert repo.json("dismiss", finding["id"], "--reason", "Only the export")["findings"] == [finding["id"]]
    repo.kb("dismiss", finding["id"])
    repo.commit({"services/orders/old.py": None, "services/orders/older.py": "import pymongo\n"})
    repo.settle()
    repo.kb("validate")
    (dismissed,) = repo.clone("clone").json("verify", "--dismissed", "--no-propose")["dismissed"]
    assert (dismissed["id"], dismissed["reason"]) == (finding["id"], "Only the export")
    repo.kb("restore", finding["id"])
    assert [one["id"] for one in drift(repo)] == [finding["id"]]


def test_an_unknown_finding_is_refused(repo):
    assert "No finding is called 'drift-000000'" in repo.kb("dismiss", "drift-000000", status=2).err


def test_with_pull_requests_it_counts_once_merged(repo, remote):
    repo.kb("config", "review", "pull-request")
    repo.git("push", "--quiet", "origin", "knowledge")
    (finding,) = drift(repo)
    assert "waits for review" in repo.kb("dismiss", finding["id"]).out
    assert drift(repo) == [finding]
    assert drift(repo, "--pending", status=0) == []
    repo.git("push", "--quiet", "origin", "knowledge-proposal/edits:knowledge")
    assert drift(remote.clone("clone"), status=0) == []
