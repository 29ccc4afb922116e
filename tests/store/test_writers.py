"""Writers take turns, and never disturb what a person has in hand in .knowledge/."""

import datetime

import pytest

from kb.base.repository import Repository
from kb.store.authoring import Draft, add_record, compose
from kb.store.commits import Message, commit_to_knowledge
from kb.store.dismissal import dismiss
from kb.store.proposal import Proposal
from kb.store.selection import Selection
from kb.store.transaction import Writer
from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, QUEUE


def test_processes_take_turns_and_each_commit_holds_only_its_own_files(approved):
    approved.write({"staged.py": "pass\n"})
    approved.knowledge.write({"decisions/draft.md": "half written\n"})
    for checkout in (approved, approved.knowledge):
        checkout.git("add", "--all")
    writers = [approved.spawn("new", f"Decision {number}", "-m", "So be it.") for number in range(3)]
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 3
    written = approved.git("log", "-3", "--format=", "--name-only", "knowledge").split()
    assert sorted(path[:20] for path in written) == [f"decisions/decision-{number}" for number in range(3)]
    assert approved.git("status", "--porcelain") == "A  staged.py"
    assert approved.knowledge.git("status", "--porcelain") == "A  decisions/draft.md"


def test_a_writer_that_loses_to_a_person_tries_again(approved):
    attempts = []

    def write(store):
        if not attempts:
            approved.knowledge.commit({"by-hand.txt": "first\n"})
        attempts.append(store.tip)
        commit_to_knowledge(store, {"by-kb.txt": store.objects.write(b"second\n")}, Message("test", "Write"))

    Writer(Repository(approved.path)).run(write)
    assert len(set(attempts)) == 2
    assert (approved.knowledge.read("by-hand.txt"), approved.knowledge.read("by-kb.txt")) == ("first\n", "second\n")
    assert approved.knowledge.git("status", "--porcelain") == ""


def test_an_uncommitted_edit_in_the_way_stops_an_approval(approved):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.kb("scan")
    file, draft = approved.record(QUEUE)["file"], approved.record_text(QUEUE) + "\nA thought.\n"
    approved.knowledge.write({file: draft})
    assert "Commit or discard your edits" in approved.kb("approve", "--all", status=2).err
    assert approved.knowledge.read(file) == draft
    assert approved.json("status")["uncommitted"] == [file]
    approved.knowledge.commit({})
    approved.kb("approve", "--all")
    assert approved.record(QUEUE)["status"] == "deprecated"
    assert "A thought." in approved.record_text(QUEUE)


def test_an_unfinished_merge_is_not_disturbed(scanned):
    scanned.knowledge.git("merge", "--no-ff", "--no-commit", PROPOSAL)
    assert "under way" in scanned.kb("approve", "--all", status=2).err


def test_a_proposal_that_is_checked_out_keeps_its_files_in_step(scanned):
    scanned.knowledge.git("switch", "--quiet", PROPOSAL)
    scanned.commit({CACHE: CACHE_TEXT})
    scanned.kb("scan")
    assert "Cache prices" in scanned.record_text(CACHE)
    scanned.kb("approve", "--all")
    assert scanned.knowledge.git("status", "--porcelain") == ""


def test_a_commit_that_a_person_makes_on_a_proposal_while_kb_works_is_kept(scanned):
    scanned.knowledge.git("switch", "--quiet", PROPOSAL)
    attempts = []

    def write(store):
        first, second = Proposal(store, "other"), Proposal(store, "decisions")
        if not attempts:
            attempts.append(scanned.knowledge.commit({"by-hand.txt": "first\n"}))
        for proposal in (first, second):
            proposal.amend({f"{proposal.topic}.txt": store.objects.write(b"second\n")})
            proposal.save()

    Writer(Repository(scanned.path)).run(write)
    assert {"by-hand.txt", "decisions.txt"} <= set(scanned.git("ls-tree", "--name-only", PROPOSAL).split())


def test_a_change_is_stored_once_although_a_person_moves_a_proposal_meanwhile(scanned):
    scanned.knowledge.git("switch", "--quiet", PROPOSAL)

    def write(store):
        scanned.knowledge.commit({"by-hand.txt": "first\n"})
        add_record(store, compose(store, Draft(title="Logging", date=datetime.date(2024, 3, 11))))

    Writer(Repository(scanned.path)).run(write)
    assert len(scanned.json("list")["results"]) == 1
    assert scanned.git("show", f"{PROPOSAL}:by-hand.txt") == "first"


def test_a_rebase_that_is_aborted_takes_nothing_of_kbs_with_it(approved):
    approved.knowledge.git("-c", "sequence.editor=echo break >", "rebase", "--interactive", "HEAD")
    assert "under way" in approved.kb("new", "Logging", "-m", "So be it.", status=2).err
    approved.knowledge.git("rebase", "--abort")
    approved.kb("new", "Logging", "-m", "So be it.")
    assert "Logging" in approved.records()


def test_a_dismissal_of_an_update_that_meets_a_persons_commit_keeps_the_record(approved):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.kb("scan")
    approved.knowledge.git("switch", "--quiet", PROPOSAL)
    selection, commits = Selection([approved.id(QUEUE)]), []

    def write(store):
        if not commits:
            commits.append(approved.knowledge.commit({"by-hand.txt": "first\n"}))
        return dismiss(store, selection, "Not so.")

    dismissal = Writer(Repository(approved.path)).run(write)
    assert (len(dismissal.changes), dismissal.taken_off) == (1, [])
    assert approved.records()[QUEUE]["status"] == "accepted"
    assert approved.git("show", f"{PROPOSAL}:by-hand.txt") == "first"


@pytest.mark.parametrize(("command", "status"), [("approve", "deprecated"), ("dismiss", "accepted")])
def test_a_verdict_that_is_stored_is_no_failure_because_the_proposal_is_in_use(approved, tmp_path, command, status):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.kb("scan")
    approved.git("worktree", "add", "--quiet", str(tmp_path / "reading"), PROPOSAL)
    proposed = approved.git("rev-parse", PROPOSAL)
    assert approved.kb(command, approved.id(QUEUE)).err.count("is checked out in") == 1
    assert approved.records()[QUEUE]["status"] == status
    assert approved.pending() == {}
    assert approved.git("rev-parse", PROPOSAL) == proposed
