"""Review rule 3: scans read the source branch, and only go forward."""

import pytest

from tests.support.repos import Repo
from tests.support.samples import CACHE, CACHE_TEXT, QUEUE, SAMPLES


@pytest.fixture
def older(approved, remote):
    """A clone from before a fourth decision, which has since been scanned, approved and pushed."""
    older = remote.clone("older")
    approved.commit({CACHE: CACHE_TEXT})
    approved.settle()
    approved.git("push", "--quiet", "origin", "main", "knowledge")
    older.git("fetch", "--quiet", "origin", "knowledge:refs/remotes/origin/knowledge")
    return older


def test_the_source_branch_is_read_whatever_is_checked_out(repo):
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit({CACHE: CACHE_TEXT})
    assert set(repo.rescan()) == set(SAMPLES)
    repo.kb("config", "source_branch", "feature")
    assert CACHE in repo.rescan()


def test_a_branch_with_an_unusual_name_is_remembered(tmp_path):
    repo = Repo.create(tmp_path / "unusual", "--initial-branch=line")
    repo.commit(SAMPLES)
    repo.settle()
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit({CACHE: CACHE_TEXT})
    assert repo.rescan() == {}


def test_the_remotes_default_branch_wins_over_the_usual_names(repo, remote):
    repo.git("switch", "--quiet", "--create", "develop")
    repo.commit({CACHE: CACHE_TEXT})
    repo.git("push", "--quiet", "origin", "develop")
    remote.git("symbolic-ref", "HEAD", "refs/heads/develop")
    assert CACHE in remote.clone("other").rescan()


@pytest.mark.parametrize("own_commit", [False, True])
def test_an_older_clone_proposes_nothing_and_says_why(older, own_commit):
    if own_commit:
        older.commit({"notes.txt": "mine\n"})
    assert "Pull first" in older.kb("scan").err
    assert older.pending() == {}
    older.git("pull", "--quiet", "--rebase")
    assert older.kb("scan").err == ""


def test_an_older_clone_does_not_call_newer_records_stale(older):
    assert not older.records()[CACHE]["stale"]


def test_an_older_kb_proposes_nothing_and_says_why(approved):
    approved.knowledge.replace("marks/decisions.yaml", "extractor: ", "extractor: 99")
    approved.commit({CACHE: CACHE_TEXT})
    assert "Upgrade kb" in approved.kb("scan").err
    assert approved.pending() == {}


def test_an_amended_commit_is_no_step_back(approved):
    approved.write({CACHE: CACHE_TEXT})
    approved.git("add", "--all")
    approved.git("commit", "--quiet", "--amend", "--no-edit")
    assert approved.rescan() == {CACHE: "new"}


def test_going_back_on_purpose_takes_force(approved):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.settle()
    approved.git("reset", "--quiet", "--hard", "HEAD~")
    assert approved.rescan() == {}
    approved.kb("scan", "--force")
    assert approved.pending() == {QUEUE: "changed"}


def test_a_newer_shallow_clone_scans_although_it_lacks_the_marked_commit(approved, remote):
    approved.commit({CACHE: CACHE_TEXT})
    approved.git("push", "--quiet", "origin", "main", "knowledge")
    assert remote.clone("shallow", "--depth=1").rescan() == {CACHE: "new"}


def test_the_mark_moves_only_with_another_change(approved):
    marked = approved.git("rev-parse", "main")
    approved.commit({"notes.txt": "nothing to decide\n"})
    approved.settle()
    assert marked in approved.knowledge.read("marks/decisions.yaml")
    newer = approved.commit({CACHE: CACHE_TEXT})
    approved.settle()
    assert newer in approved.knowledge.read("marks/decisions.yaml")


def test_another_source_branch_is_no_step_back(approved):
    approved.git("branch", "release")
    approved.commit({CACHE: CACHE_TEXT})
    approved.settle()
    approved.kb("config", "source_branch", "release")
    assert approved.rescan() == {CACHE: "removed"}
