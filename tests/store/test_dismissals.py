"""Review rules 2 and 5: dismissals are permanent, and only the knowledge branch remembers."""

import shutil

from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE_TEXT, MONGO, POSTGRES, QUEUE, SAMPLES

RENAMED = "docs/adr/0003-mail.md"


def test_a_dismissal_is_committed_at_once_with_its_reason(scanned):
    record_id = scanned.id(QUEUE)
    scanned.kb("dismiss", "ADR-3", "--reason", "It was only an experiment: never shipped")
    assert "never shipped" in scanned.git("show", f"knowledge:ledger/{record_id}.yaml")
    assert scanned.json("list", "--dismissed")["results"][0]["reason"] == "It was only an experiment: never shipped"
    assert "never shipped" in scanned.kb("show", "ADR-3", status=2).err
    assert set(scanned.pending()) == {MONGO, POSTGRES}


def test_a_dismissal_outlives_the_caches_the_proposal_and_new_wording(scanned):
    scanned.kb("dismiss", "ADR-3")
    scanned.git("branch", "--delete", "--force", PROPOSAL)
    shutil.rmtree(scanned.path / ".git" / "kb")
    scanned.replace(QUEUE, "We will hand every message", "Each letter goes")
    assert set(scanned.rescan()) == {MONGO, POSTGRES}


def test_a_dismissal_holds_when_the_source_goes_and_comes_back_elsewhere(approved):
    approved.kb("dismiss", "ADR-3")
    approved.commit({QUEUE: None})
    assert approved.rescan() == {}
    approved.commit({RENAMED: SAMPLES[QUEUE].replace("Send mail through a queue", "Queue all mail")})
    approved.settle()
    assert set(approved.records("--pending")) == {MONGO, POSTGRES}


def test_a_dismissal_holds_on_every_clone(scanned, remote):
    scanned.kb("dismiss", "ADR-3")
    scanned.git("push", "--quiet", "origin", "knowledge")
    assert set(remote.clone("other").rescan()) == {MONGO, POSTGRES}


def test_dismissing_an_update_keeps_the_approved_value_as_an_edit_would(approved):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.kb("scan")
    approved.kb("dismiss", "ADR-3", "--reason", "still in use")
    assert approved.rescan() == {}
    assert approved.record(QUEUE)["status"] == "accepted"
    approved.replace(QUEUE, "2024-06-25", "2024-06-26")
    approved.settle()
    assert (approved.record(QUEUE)["status"], approved.record(QUEUE)["date"]) == ("accepted", "2024-06-26")


def test_a_dismissed_update_still_follows_its_source_to_a_new_name(approved):
    approved.commit({QUEUE: None, RENAMED: SAMPLES[QUEUE].replace("Accepted", "Deprecated")})
    approved.kb("scan")
    approved.kb("dismiss", "ADR-3")
    assert (approved.record(RENAMED)["status"], approved.record(RENAMED)["stale"]) == ("accepted", False)


def test_dismissing_a_removal_keeps_the_record(approved):
    approved.commit({QUEUE: None})
    approved.kb("scan")
    approved.kb("dismiss", "ADR-3", "--reason", "it still holds")
    assert approved.rescan() == {}
    assert approved.records()[QUEUE]["stale"]


def test_a_restored_record_that_was_never_reviewed_waits_for_review(scanned):
    record_id = scanned.id(QUEUE)
    scanned.kb("dismiss", "ADR-3")
    scanned.kb("restore", record_id[:6])
    assert QUEUE not in scanned.records()
    assert scanned.rescan()[QUEUE] == "restored"
    scanned.kb("approve", "--all")
    assert scanned.records()[QUEUE]["id"] == record_id
    assert scanned.json("list", "--dismissed")["results"] == []


def test_a_record_that_a_person_wrote_can_be_dismissed_and_restored(approved):
    record_id = approved.json("new", "Review on Fridays", "-m", "We review on Fridays.")["results"][0]["id"]
    approved.kb("dismiss", record_id, "--reason", "too early")
    assert "too early" in approved.kb("list", "--dismissed").out
    assert "Review on Fridays" not in approved.records()
    approved.kb("restore", record_id)
    assert "Review on Fridays" in approved.records()


def test_restoring_what_has_no_source_and_no_past_says_so(scanned):
    scanned.kb("dismiss", "ADR-3")
    scanned.commit({QUEUE: None})
    assert "stays dismissed" in scanned.kb("restore", "ADR-3", status=2).err
    assert "No dismissed record" in scanned.kb("restore", "ADR-2", status=2).err


def test_deleting_the_proposal_means_not_yet(scanned):
    scanned.git("branch", "--delete", "--force", PROPOSAL)
    assert set(scanned.rescan()) == set(SAMPLES)


def test_reverting_an_approval_means_not_yet(scanned):
    scanned.kb("approve", "ADR-3")
    scanned.knowledge.git("revert", "--no-edit", "HEAD")
    assert scanned.records() == {}
    assert scanned.rescan() == dict.fromkeys(SAMPLES, "new")


def test_deleting_both_record_and_entry_means_not_yet(approved):
    record = approved.record(QUEUE)
    approved.knowledge.commit({record["file"]: None, f"ledger/{record['id']}.yaml": None})
    assert approved.rescan() == {QUEUE: "new"}


def test_a_dismissal_follows_a_move_that_took_two_commits(approved):
    approved.kb("dismiss", "ADR-3")
    approved.commit({"docs/decisions/0003-mail.md": SAMPLES[QUEUE]})
    approved.kb("scan")
    approved.commit({QUEUE: None})
    approved.settle()
    assert set(approved.records("--pending")) == {MONGO, POSTGRES}


def test_the_reviewer_hears_when_a_dismissed_source_is_written_anew(approved):
    approved.kb("dismiss", "ADR-3")
    approved.commit({QUEUE: CACHE_TEXT})
    report = approved.kb("scan", "--verbose").out
    assert "Cache prices (it stays dismissed" in report
    assert f"skipped {QUEUE}: " in report


def test_a_record_that_lost_its_entry_can_still_be_dismissed_for_good(approved):
    approved.knowledge.commit({f"ledger/{approved.id(QUEUE)}.yaml": None})
    approved.kb("dismiss", "ADR-3")
    assert approved.rescan() == {}


def test_restore_does_not_bring_back_a_version_that_was_reverted(approved):
    approved.knowledge.git("revert", "--no-edit", "HEAD")
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.kb("scan")
    approved.kb("dismiss", "ADR-3")
    approved.kb("restore", "ADR-3")
    assert (approved.record(QUEUE)["status"], approved.record(QUEUE)["pending"]) == ("deprecated", True)


def test_a_filter_also_shields_an_approved_record(approved):
    approved.kb("dismiss", "ADR-3", "--source", "elsewhere/", status=2)
    assert QUEUE in approved.records()


def test_a_colleagues_dismissal_holds_when_the_two_copies_have_diverged(scanned, remote):
    scanned.git("push", "--quiet", "origin", "knowledge")
    other = remote.clone("other")
    other.kb("scan")
    other.kb("approve", "ADR-1")
    scanned.kb("dismiss", "ADR-3")
    scanned.git("push", "--quiet", "origin", "knowledge")
    other.git("fetch", "--quiet")
    other.settle()
    assert set(other.records()) == {MONGO, POSTGRES}
    other.git("push", "--quiet", "origin", "knowledge")


def test_a_token_in_a_reason_never_reaches_git(scanned):
    token = "ghp_" + "a1B2" * 9
    scanned.kb("dismiss", "ADR-3", "--reason", f"it quotes {token}")
    assert scanned.json("list", "--dismissed")["results"][0]["reason"] == "it quotes ***"
    assert token not in scanned.git("log", "--patch", "--all")


def test_edits_that_were_set_aside_and_are_damaged_are_named(scanned):
    record_id = scanned.id(QUEUE)
    scanned.knowledge.git("switch", "--quiet", PROPOSAL)
    scanned.edit_record(QUEUE, "status: accepted", "status: deprecated")
    scanned.kb("dismiss", record_id)
    aside = scanned.path / ".git" / "kb-dismissed" / record_id
    aside.write_bytes(aside.read_bytes()[:20])
    assert f"{aside} is damaged" in scanned.kb("restore", record_id, status=2).err
    aside.unlink()
    scanned.kb("restore", record_id)
    assert scanned.pending()[QUEUE] == "restored"
