"""`kb sync` where a team reviews in pull requests."""

import pytest

from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE, SAMPLES
from tests.support.shop import COMPOSE
from tests.team.forge import STYLES

EDITS = "knowledge-proposal/edits"
TITLE = "title: Send mail through a queue"


def edit_on_proposal(repo, old, new):
    file = repo.record(QUEUE)["file"]
    repo.knowledge.git("switch", "--quiet", PROPOSAL)
    repo.knowledge.replace(file, old, new)
    repo.knowledge.git("switch", "--quiet", "knowledge")


def edit_in_review(repo, forge, old, new, branch=PROPOSAL):
    forge.review(branch, lambda checkout: checkout.replace(repo.record(QUEUE)["file"], old, new))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("delete", [True, False])
def test_a_merged_proposal_is_cleared_away(repo, forge, style, delete):
    forge.review(PROPOSAL, lambda checkout: checkout.commit({repo.record(MONGO)["file"]: None}))
    assert forge.merge(PROPOSAL, style, delete=delete)
    synced = repo.json("sync")
    assert (synced["cleared"], synced["to_propose"]) == ([PROPOSAL], [])
    assert set(repo.records()) == {POSTGRES, QUEUE}
    assert repo.rescan() == {}


def test_what_was_never_pushed_stays_and_is_pointed_out(repo, forge, remote):
    repo.commit({CACHE: CACHE_TEXT})
    repo.kb("scan")
    forge.merge(PROPOSAL, "squash")
    before = remote.refs()
    assert f"Not sent for review yet: {PROPOSAL}" in repo.kb("sync", "--push").out
    assert repo.pending() == {CACHE: "new"}
    assert remote.refs() == before


@pytest.mark.parametrize("pulled_first", [True, False])
def test_a_reviewer_has_the_last_word_on_what_was_proposed(repo, forge, pulled_first):
    file = repo.json("new", "Review on Fridays", "-m", "We meet at nine.")["results"][0]["file"]
    repo.kb("propose")
    forge.review(EDITS, lambda checkout: checkout.replace(file, "nine", "ten"))
    forge.merge(EDITS, "squash")
    if pulled_first:
        repo.git("pull", "--quiet", "--prune")
    synced = repo.json("sync")
    assert [(one["mine"]["value"], one["kept"]) for one in synced["settled"]] == [("We meet at nine.", "theirs")]
    assert synced["cleared"] == [EDITS]
    assert "at ten" in repo.knowledge.read(file)


@pytest.mark.parametrize("merged", [True, False])
def test_a_hand_written_record_that_the_reviewer_took_out_is_not_proposed_again(repo, forge, remote, merged):
    files = [repo.json("new", title, "-m", "So be it.")["results"][0]["file"] for title in ("Wise", "Unwise")]
    repo.kb("propose")
    forge.review(EDITS, lambda checkout: checkout.commit({files[1]: None}))
    if merged:
        forge.merge(EDITS, "squash")
    else:
        remote.git("branch", "-D", EDITS)
    assert ("merged without its change to unwise" in repo.kb("sync").err) == merged
    assert set(repo.pending()) - set(SAMPLES) == (set() if merged else {"Wise", "Unwise"})


def test_a_dismissal_is_lifted_on_the_proposal_that_has_it(repo, forge):
    forge.merge(PROPOSAL, "squash")
    repo.kb("sync")
    repo.kb("supersede", "ADR-2", "--by", "ADR-3")
    forge.repo.git("push", "--quiet", "origin", f"knowledge:{EDITS}")
    forge.review(EDITS, lambda checkout: checkout.commit({repo.record(QUEUE)["file"]: None}))
    repo.kb("sync")
    repo.kb("restore", "ADR-3")
    assert [change["fields"] for change in repo.json("review")["changes"]] == [["supersedes"]]


def test_what_was_changed_after_the_push_is_still_a_conflict(repo, forge):
    edit_in_review(repo, forge, TITLE, "title: By the reviewer")
    edit_on_proposal(repo, TITLE, "title: By the author")
    forge.merge(PROPOSAL, "squash")
    assert "By the author" in repo.kb("sync", status=1).out


@pytest.mark.parametrize(("option", "title"), [("--mine", "By the author"), ("--theirs", "By the reviewer")])
def test_a_conflict_on_an_open_proposal_is_settled_once_for_everybody(repo, forge, remote, option, title):
    edit_in_review(repo, forge, TITLE, "title: By the reviewer")
    edit_on_proposal(repo, TITLE, "title: By the author")
    (conflict,) = repo.json("sync", status=1)["conflicts"]
    assert conflict["mine"] == {"branch": PROPOSAL, "value": "By the author"}
    repo.kb("sync", option, "all")
    repo.kb("propose")
    other = remote.clone("other")
    other.kb("sync")
    assert other.record(QUEUE)["title"] == repo.record(QUEUE)["title"] == title


def test_a_second_correction_in_review_is_no_conflict_with_the_first(repo, forge):
    """The local proposal then shares two unrelated commits with the remote: one of knowledge, one of the proposal."""
    edit_in_review(repo, forge, TITLE, "title: First")
    for step, (old, new) in enumerate([("First", "Second"), ("Second", "Third")]):
        forge.review("knowledge", lambda checkout, step=step: checkout.commit({"NOTES.txt": f"{step}\n"}))
        repo.kb("sync")
        edit_in_review(repo, forge, f"title: {old}", f"title: {new}")
    repo.kb("sync")
    assert repo.record(QUEUE)["title"] == "Third"


def test_a_squash_that_merged_lines_of_one_file_counts_as_merged(repo, forge):
    forge.merge(PROPOSAL, "merge")
    repo.kb("sync")
    forge.repo.git("push", "--quiet", "origin", f"knowledge:{EDITS}")
    edit_in_review(repo, forge, TITLE, "title: First", EDITS)
    edit_in_review(repo, forge, "Checkout hangs", "Paying hangs", "knowledge")
    assert forge.merge(EDITS, "squash", delete=False)
    edit_in_review(repo, forge, "title: First", "title: Second", "knowledge")
    repo.kb("sync")
    assert repo.pending() == {}


def test_a_rebase_keeps_what_a_scan_added_while_it_caught_up(repo, forge):
    forge.review("knowledge", lambda checkout: checkout.commit({"NOTES.txt": "Meanwhile.\n"}))
    repo.git("fetch", "--quiet")
    repo.commit({CACHE: CACHE_TEXT})
    repo.kb("scan")
    repo.kb("propose")
    forge.review(PROPOSAL, lambda checkout: checkout.commit({repo.record(CACHE)["file"]: None}))
    assert forge.merge(PROPOSAL, "rebase")
    repo.kb("sync")
    assert repo.rescan() == {}
    assert set(repo.records()) == set(SAMPLES)


def test_commits_on_the_local_knowledge_move_to_a_proposal(repo, forge, remote):
    forge.merge(PROPOSAL, "squash")
    repo.kb("sync")
    repo.edit_record(QUEUE, TITLE, "title: Queue all mail")
    by_hand = repo.git("rev-parse", "knowledge")
    edit_in_review(repo, forge, "status: accepted", "status: rejected", "knowledge")
    before = remote.refs()
    assert f"moved to `{EDITS}`" in repo.kb("sync", "--push").err
    assert remote.refs() == before
    assert repo.git("rev-parse", "knowledge") == remote.git("rev-parse", "knowledge")
    assert by_hand in repo.git("rev-list", EDITS)
    assert (repo.record(QUEUE)["title"], repo.record(QUEUE)["status"]) == ("Queue all mail", "rejected")


def test_a_clone_that_started_its_own_branch_takes_the_teams(forge, remote):
    other = remote.clone("other", "--single-branch")
    other.kb("scan", "--offline")
    other.kb("sync", "--push")
    assert other.git("rev-parse", "knowledge") == remote.git("rev-parse", "knowledge")
    assert len(other.git("rev-list", "--max-parents=0", PROPOSAL).split()) == 1
    assert set(other.pending()) == set(SAMPLES)


def test_the_knowledge_is_not_pushed_even_where_the_remote_lacks_it_or_the_setting(approved, remote):
    approved.kb("sync", "--push")
    approved.kb("config", "review", "pull-request")
    before = remote.refs()
    assert "git push origin knowledge" in approved.kb("sync", "--push").err
    assert remote.refs() == before
    remote.git("branch", "-D", "knowledge")
    assert approved.json("sync", "--push")["to_propose"] == ["knowledge"]
    assert "knowledge" not in remote.refs()


def test_two_proposals_of_decisions_and_services_merge_with_stock_git(repo, remote, forge):
    """No merge driver or attribute is needed, since no file is shared."""
    repo.commit({"compose.yaml": COMPOSE})
    repo.kb("scan")
    repo.kb("propose")
    for branch in forge.proposals():
        forge.merge(branch, "squash")
    for service in ("web", "orders"):
        clone, branch = remote.clone(service), f"knowledge-proposal/{service}"
        clone.kb("sync")
        clone.kb("new", f"Keep {service} small", "-m", "So be it.")
        clone.knowledge.git("switch", "--quiet", EDITS)
        (file,) = (clone.knowledge.path / "graph/service").glob(f"{service}*.yaml")
        clone.knowledge.commit({file: f"# Run by the {service} team.\n{file.read_text()}"})
        clone.git("push", "--quiet", "origin", f"{EDITS}:refs/heads/{branch}")
    assert [forge.merge(branch, "merge") for branch in forge.proposals()] == [True, True]
    assert "merge" not in forge.repo.read(".gitattributes")
    repo.kb("sync")
    assert {"Keep web small", "Keep orders small"} <= set(repo.records("--kind", "decision"))
    assert len(repo.git("grep", "-l", "Run by the", "knowledge").split()) == 2
    assert repo.rescan() == {}
