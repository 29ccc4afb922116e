"""Review rule 4: proposals are rebuilt and merged by field, however a forge merged them."""

import pytest

from kb.base.repository import Repository
from kb.store.commits import Message
from kb.store.proposal import Proposal
from kb.store.transaction import Writer
from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE, SAMPLES

TITLE = "title: Send mail through a queue"


@pytest.fixture
def forge(scanned, remote):
    """Another clone, on the pushed proposal, where a reviewer works with stock git as a forge would."""
    scanned.git("push", "--quiet", "origin", "knowledge", PROPOSAL)
    forge = remote.clone("forge")
    forge.git("switch", "--quiet", PROPOSAL)
    return forge


def merge(forge, how):
    tip = forge.git("rev-parse", "HEAD")
    forge.git("switch", "--quiet", "knowledge")
    forge.commit({"NOTES.txt": "Meanwhile, something else was merged.\n"})
    if how == "rebase":
        forge.git("cherry-pick", f"HEAD..{tip}")
    else:
        forge.git("merge", "--quiet", "--no-commit", "--squash" if how == "squash" else "--no-ff", tip)
        forge.commit({})
    forge.git("push", "--quiet", "origin", "knowledge")


def edit_on_proposal(repo, source, old, new):
    file = repo.record(source)["file"]
    repo.knowledge.git("switch", "--quiet", PROPOSAL)
    commit = repo.knowledge.replace(file, old, new)
    repo.knowledge.git("switch", "--quiet", "knowledge")
    return commit


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
@pytest.mark.parametrize("proposal_is_kept", [True, False])
def test_a_merged_proposal_is_cleared_and_revives_nothing(scanned, forge, how, proposal_is_kept):
    forge.replace(scanned.record(QUEUE)["file"], TITLE, "title: Queue all mail")
    forge.commit({scanned.record(MONGO)["file"]: None})
    forge.git("push", "--quiet", "origin", PROPOSAL if proposal_is_kept else f":{PROPOSAL}")
    merge(forge, how)
    scanned.git("fetch", "--quiet", "--prune")
    assert scanned.rescan() == {}
    assert set(scanned.records()) == {POSTGRES, QUEUE}
    assert "Queue all mail" in scanned.record_text(QUEUE)
    assert f"refs/heads/{PROPOSAL}" not in scanned.refs()


def test_what_was_removed_after_a_squash_is_not_revived(scanned, forge):
    record = scanned.record(QUEUE)
    merge(forge, "squash")
    forge.commit({record["file"]: None, f"ledger/{record['id']}.yaml": None})
    forge.git("push", "--quiet", "origin", "knowledge")
    scanned.git("fetch", "--quiet")
    assert scanned.pending() == {}
    assert scanned.rescan() == {QUEUE: "new"}


def test_what_was_never_pushed_survives_a_squash_of_the_rest(scanned, forge):
    edit_on_proposal(scanned, QUEUE, TITLE, "title: Queue all mail")
    scanned.commit({CACHE: CACHE_TEXT})
    scanned.kb("scan")
    merge(forge, "squash")
    scanned.git("fetch", "--quiet")
    assert scanned.rescan() == {QUEUE: "changed", CACHE: "new"}
    assert scanned.record(QUEUE)["title"] == "Queue all mail"


def test_the_remote_proposal_is_only_appended_to(scanned, forge):
    forge.replace(scanned.record(QUEUE)["file"], TITLE, "title: Queue all mail")
    forge.git("push", "--quiet", "origin", PROPOSAL)
    scanned.replace(QUEUE, "Accepted", "Deprecated")
    scanned.kb("scan")
    scanned.git("fetch", "--quiet")
    scanned.kb("scan")
    assert (scanned.record(QUEUE)["title"], scanned.record(QUEUE)["status"]) == ("Queue all mail", "deprecated")
    scanned.git("push", "--quiet", "origin", PROPOSAL)


def test_a_local_dismissal_holds_against_the_remote_proposal(scanned, forge):
    scanned.kb("dismiss", "ADR-3")
    scanned.git("branch", "--delete", "--force", PROPOSAL)
    assert set(scanned.rescan()) == {MONGO, POSTGRES}


def test_of_two_scans_the_later_wins(approved, remote):
    approved.git("push", "--quiet", "origin", "knowledge")
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.git("push", "--quiet", "origin", "main")
    approved.kb("scan")
    later = remote.clone("later")
    later.replace(QUEUE, "Deprecated", "Rejected")
    later.kb("scan")
    later.git("push", "--quiet", "origin", "main", PROPOSAL)
    approved.git("fetch", "--quiet")
    assert approved.record(QUEUE)["status"] == "rejected"
    later.git("fetch", "--quiet", str(approved.path), f"+{PROPOSAL}:refs/remotes/origin/{PROPOSAL}")
    assert later.record(QUEUE)["status"] == "rejected"


def test_kb_rewrites_its_own_unpushed_commits_but_never_a_persons(scanned):
    scanned.commit({CACHE: CACHE_TEXT})
    scanned.kb("scan")
    assert scanned.git("rev-list", "--count", f"knowledge..{PROPOSAL}") == "1"
    persons = edit_on_proposal(scanned, QUEUE, TITLE, "title: Queue all mail")
    scanned.replace(QUEUE, "Send mail through a queue", "Mail is queued")
    scanned.kb("scan")
    scanned.kb("approve", "ADR-1")
    scanned.kb("approve", "--all")
    assert persons in scanned.git("rev-list", "knowledge")
    assert scanned.records()[QUEUE]["title"] == "Queue all mail"


def test_an_edit_on_the_knowledge_beats_a_pending_update_of_that_field(approved):
    approved.commit({QUEUE: SAMPLES[QUEUE].replace("Accepted", "Deprecated").replace("06-25", "06-26")})
    approved.kb("scan")
    approved.edit_record(QUEUE, "status: accepted", "status: proposed")
    approved.kb("approve", "--all")
    assert (approved.record(QUEUE)["status"], approved.record(QUEUE)["date"]) == ("proposed", "2024-06-26")


def test_an_edit_on_the_knowledge_beats_a_pending_removal(approved):
    approved.commit({QUEUE: None})
    approved.kb("scan")
    approved.edit_record(QUEUE, TITLE, "title: Queue all mail")
    approved.kb("approve", "--all")
    assert QUEUE in approved.records()


@pytest.mark.parametrize(("command", "title"), [("approve", "Proposed"), ("dismiss", "Reviewed")])
def test_two_people_on_one_field_stop_kb_until_one_side_is_named(approved, command, title):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.kb("scan")
    edit_on_proposal(approved, QUEUE, TITLE, "title: Proposed")
    approved.edit_record(QUEUE, TITLE, "title: Reviewed")
    before = approved.refs()
    for stopped in (["scan"], ["approve", "--all"]):
        assert f"title of {approved.id(QUEUE)}" in approved.kb(*stopped, status=2).err
    assert approved.refs() == before
    approved.kb(command, "ADR-3")
    assert approved.rescan() == {}
    assert approved.records()[QUEUE]["title"] == title


def test_a_proposal_from_another_root_merges_from_an_empty_base(scanned, remote):
    other = remote.clone("other")
    other.kb("init", "--offline")
    other.kb("new", "Review on Fridays", "-m", "We review on Fridays.")
    other.git("commit", "--quiet", "--allow-empty", "--message", "Nothing")
    scanned.git("push", "--quiet", "origin", PROPOSAL)
    other.git("fetch", "--quiet")
    other.settle()
    assert set(other.records()) == {*SAMPLES, "Review on Fridays"}


def test_parallel_branches_merge_cleanly_with_stock_git(repo, remote):
    """Each clone imports the same documents, and records a decision of its own under one title."""
    repo.kb("init")
    repo.git("push", "--quiet", "origin", "knowledge")
    other = remote.clone("other")
    for clone, day in ((repo, "Mondays"), (other, "Fridays")):
        clone.settle()
        clone.kb("new", "When we review", "-m", f"We review on {day}.")
    other.git("push", "--quiet", "origin", "knowledge")
    repo.git("fetch", "--quiet")
    assert "diverged" in repo.kb("list").err
    repo.knowledge.git("merge", "--no-edit", "origin/knowledge")
    assert len(repo.json("list")["results"]) == 5
    repo.kb("validate")


def test_two_people_on_one_field_of_the_two_copies_stop_kb(approved, remote):
    approved.git("push", "--quiet", "origin", "knowledge")
    other = remote.clone("other")
    other.kb("init")
    for clone in (approved, other):
        clone.edit_record(QUEUE, TITLE, f"title: By {clone.path.name}")
    other.git("push", "--quiet", "origin", "knowledge")
    approved.git("fetch", "--quiet")
    before = approved.refs()
    assert f"title of {approved.id(QUEUE)}" in approved.kb("scan", status=2).err
    assert approved.refs() == before


@pytest.mark.parametrize(("settings", "word"), [("exclude: [drafts/]", "Approved"), ("review: never", "stays pending")])
def test_settings_on_a_proposal_are_shown_and_checked(scanned, settings, word):
    scanned.knowledge.git("switch", "--quiet", PROPOSAL)
    scanned.knowledge.commit({"kb.yaml": f"format: 1\n{settings}\n"})
    scanned.knowledge.git("switch", "--quiet", "knowledge")
    scanned.kb("approve", "--kind", "decision")
    assert "also changes kb.yaml" in scanned.kb("review").err
    result = scanned.kb("approve", "--all")
    assert word in result.out + result.err
    scanned.kb("validate", "knowledge")


def test_a_proposal_is_not_served_as_the_past(scanned):
    assert "has not been reviewed" in scanned.kb("list", "--at", PROPOSAL, status=2).err


def test_turning_on_pull_requests_loses_no_unpushed_commit(approved, remote):
    approved.git("push", "--quiet", "origin", "knowledge")
    approved.kb("dismiss", "ADR-3")
    approved.kb("config", "review", "pull-request")
    before = approved.git("rev-parse", "knowledge")
    approved.kb("new", "Review on Fridays", "-m", "We review on Fridays.")
    assert approved.git("rev-parse", "knowledge") == before
    assert "lacks commits of yours" in approved.kb("list").err


def test_a_quote_that_is_taken_out_before_it_is_pushed_stays_in_no_commit(approved):
    def quote_and_think_better(store):
        proposal = Proposal(store, "chats")
        record_id = min(proposal.reviewed.records)
        file = proposal.reviewed.unit(record_id).record
        page = store.shelf.page(file)

        def quoting(words):
            sources = [*page.values["sources"], {"path": "chat:codex/1", "quote": words}]
            return {file.path: store.objects.write(page.with_value("sources", sources).render())}

        proposal.amend(quoting("Agreed, and the vendor is hopeless."))
        proposal.save()
        proposal.commit(quoting("Agreed."), Message("edit", "Edit", records=[record_id]))

    Writer(Repository(approved.path)).run(quote_and_think_better)
    history = approved.git("log", "--patch", "knowledge-proposal/chats")
    assert "quote: Agreed." in history
    assert "hopeless" not in history


class TestPullRequestMode:
    @pytest.fixture
    def team(self, repo, remote):
        repo.kb("init", "--review", "pull-request")
        repo.kb("scan")
        repo.git("push", "--quiet", "origin", "knowledge")
        return repo

    def test_approve_declines_and_says_what_to_do(self, team):
        assert "kb propose" in team.kb("approve", "--all", status=2).err

    def test_only_the_remotes_copy_is_reviewed(self, team):
        team.knowledge.git("merge", PROPOSAL)
        assert team.records() == {}
        team.git("push", "--quiet", "origin", "knowledge")
        assert set(team.records()) == set(SAMPLES)

    def test_every_change_goes_to_a_proposal(self, team):
        before = team.git("rev-parse", "knowledge")
        team.kb("dismiss", "ADR-3", "--reason", "not ours")
        team.kb("new", "Review on Fridays", "-m", "We review on Fridays.")
        team.kb("config", "exclude", "drafts/")
        assert team.git("rev-parse", "knowledge") == before
        assert team.rescan() == {MONGO: "new", POSTGRES: "new", QUEUE: "dismissed", "Review on Fridays": "new"}
        team.git("push", "--quiet", "origin", f"{PROPOSAL}:knowledge")
        assert team.rescan() == {"Review on Fridays": "new"}
        assert set(team.records()) == {MONGO, POSTGRES}

    def test_a_dismissal_on_the_proposal_can_be_undone(self, team):
        team.kb("dismiss", "ADR-3")
        team.kb("restore", "ADR-3")
        assert team.pending()[QUEUE] == "new"

    def test_a_record_never_waits_in_two_proposals(self, team):
        team.git("push", "--quiet", "origin", f"{PROPOSAL}:knowledge")
        team.kb("dismiss", "ADR-3")
        team.replace(QUEUE, "Accepted", "Deprecated")
        assert [change["change"] for change in team.json("scan")["changes"]] == ["dismissed"]
        team.kb("restore", "ADR-3")
        assert team.rescan() == {QUEUE: "changed"}
