"""`kb sync` where a team reviews locally and pushes the knowledge itself."""

import shutil

import pytest

from tests.support.samples import MONGO, POSTGRES, QUEUE, SAMPLES

TITLE = "title: Send mail through a queue"


def sides(conflict):
    return conflict["field"], conflict["mine"]["value"], conflict["theirs"]["value"]


def hook(remote, script):
    remote.write({"hooks/pre-receive": f"#!/bin/sh\n{script}\n"})
    (remote.path / "hooks/pre-receive").chmod(0o755)


def test_nothing_is_pushed_unless_asked_and_then_only_the_knowledge(scanned, remote):
    scanned.kb("approve", "ADR-1")
    before = remote.refs()
    assert "kb sync --push" in scanned.kb("sync").out
    assert remote.refs() == before
    assert scanned.json("sync", "--push")["pushed"]
    assert remote.git("for-each-ref", "--format=%(refname:short)").split() == ["knowledge", "main"]
    assert scanned.git("rev-parse", "knowledge@{upstream}") == remote.git("rev-parse", "knowledge")
    before = scanned.refs()
    assert not scanned.json("sync", "--push")["pushed"]
    assert scanned.refs() == before


def test_two_clones_that_each_started_the_branch_are_joined(repo, remote):
    other = remote.clone("other")
    repo.kb("init", "--exclude", "drafts/")
    for clone in (repo, other):
        clone.settle()
        clone.kb("new", f"By {clone.path.name}", "-m", "So be it.")
    repo.edit_record(QUEUE, TITLE, "title: Queue all mail")
    other.kb("dismiss", "ADR-1")
    for clone in (repo, other, repo):
        clone.kb("sync", "--push")
    assert len(repo.git("rev-list", "--max-parents=0", "knowledge").split()) == 2
    for clone in (repo, other):
        assert set(clone.records()) == {POSTGRES, QUEUE, "By repo", "By other"}
        assert clone.record(QUEUE)["title"] == "Queue all mail"
        assert "drafts/" in clone.knowledge.read("kb.yaml")
        assert clone.rescan() == {}


def test_edits_to_neighbouring_fields_of_one_record_are_merged(pair):
    one, other = pair
    one.edit_record(QUEUE, TITLE, "title: Queue all mail")
    other.edit_record(QUEUE, "status: accepted", "status: deprecated")
    one.kb("sync", "--push")
    assert "Queue all mail (title)" in other.kb("sync").out
    assert (other.record(QUEUE)["title"], other.record(QUEUE)["status"]) == ("Queue all mail", "deprecated")


@pytest.mark.parametrize(("option", "title"), [("--mine", "By other"), ("--theirs", "By repo")])
def test_a_conflict_shows_both_sides_and_changes_nothing_until_one_is_chosen(pair, remote, option, title):
    one, other = pair
    for clone in pair:
        clone.edit_record(QUEUE, TITLE, f"title: By {clone.path.name}")
    other.edit_record(QUEUE, "status: accepted", "status: deprecated")
    one.kb("sync", "--push")
    tips = [clone.git("rev-parse", "knowledge") for clone in pair]
    shown = other.kb("sync", "--push", status=1).out
    assert "mine, on knowledge:\n    By other\n  theirs, on origin/knowledge:\n    By repo\n" in shown
    assert f"kb sync --mine {one.id(QUEUE)}" in shown
    assert [clone.git("rev-parse", "knowledge") for clone in (remote, other)] == tips
    assert other.knowledge.git("status", "--porcelain") == ""

    other.kb("sync", "--push", option, one.id(QUEUE)[-6:])
    assert set(remote.git("rev-parse", "knowledge^@").split()) == set(tips)
    assert f"title of {one.id(QUEUE)}: kept" in remote.git("log", "-1", "knowledge")
    one.kb("sync")
    assert (one.record(QUEUE)["title"], one.record(QUEUE)["status"]) == (title, "deprecated")


def test_each_conflict_gets_its_own_choice(pair):
    one, other = pair
    for clone, status in zip(pair, ("rejected", "withdrawn"), strict=True):
        for source in (POSTGRES, QUEUE):
            clone.edit_record(source, "status: accepted", f"status: {status}")
        clone.kb("config", "exclude", f"{status}/")
    one.kb("sync", "--push")
    before = other.git("rev-parse", "knowledge")
    assert len(other.json("sync", "--mine", "send-mail", status=1)["conflicts"]) == 3
    assert "names no conflict" in other.kb("sync", "--mine", "nothing", "--theirs", "all", status=2).err
    assert "Only one side" in other.kb("sync", "--mine", "send", "--theirs", "send-mail", status=2).err
    assert other.git("rev-parse", "knowledge") == before
    other.kb("sync", "--mine", "send-mail", "--theirs", "all")
    assert [other.record(source)["status"] for source in (POSTGRES, QUEUE)] == ["rejected", "withdrawn"]
    assert "rejected/" in other.knowledge.read("kb.yaml")
    assert "no conflict" in other.kb("sync", "--mine", "all").err


@pytest.mark.parametrize("option", ["--mine", "--theirs"])
def test_a_dismissal_and_an_edit_are_a_conflict(pair, option):
    one, other = pair
    one.kb("dismiss", "ADR-3", "--reason", "not ours")
    other.edit_record(QUEUE, TITLE, "title: Queue all mail")
    one.kb("sync", "--push")
    (conflict,) = other.json("sync", status=1)["conflicts"]
    assert sides(conflict) == ("the dismissal", {"edited": {"title": "Queue all mail"}}, {"dismissed": "not ours"})
    assert "kb sync" in other.kb("scan", status=2).err
    other.kb("sync", option, "all")
    assert (QUEUE in other.records()) == (option == "--mine")
    assert other.rescan() == {}


def test_deleting_a_hand_written_record_is_a_dismissal_too(pair):
    one, other = pair
    file = one.json("new", "Review on Fridays", "-m", "So be it.")["results"][0]["file"]
    one.kb("sync", "--push")
    other.kb("sync")
    one.knowledge.commit({file: None})
    other.knowledge.replace(file, "So be it.", "In the morning.")
    one.kb("sync", "--push")
    assert "its file was deleted" in other.kb("sync", status=1).out


def test_taking_an_edit_back_is_a_persons_act(pair):
    one, other = pair
    one.edit_record(QUEUE, TITLE, "title: First")
    one.kb("sync", "--push")
    other.kb("sync")
    one.edit_record(QUEUE, "title: First", TITLE)
    other.edit_record(QUEUE, "title: First", "title: Second")
    one.kb("sync", "--push")
    (conflict,) = other.json("sync", status=1)["conflicts"]
    assert sides(conflict) == ("title", "Second", "Send mail through a queue")


def test_declining_an_update_is_a_persons_act(pair):
    one, other = pair
    one.replace(QUEUE, "Accepted", "Deprecated")
    one.kb("scan")
    one.kb("dismiss", "ADR-3")
    other.edit_record(QUEUE, "status: accepted", "status: rejected")
    one.kb("sync", "--push")
    (conflict,) = other.json("sync", status=1)["conflicts"]
    assert sides(conflict) == ("status", "rejected", "accepted")


def test_an_approval_that_gives_way_is_reported(pair):
    one, other = pair
    one.commit({MONGO: None, **{path: SAMPLES[path].replace("Accepted", "Deprecated") for path in (POSTGRES, QUEUE)}})
    one.settle()
    one.kb("sync", "--push")
    other.edit_record(MONGO, "title: Keep", "title: Store")
    other.edit_record(POSTGRES, "status: accepted", "status: rejected")
    other.kb("dismiss", "ADR-3")
    warnings = other.json("sync")["warnings"]
    told = ("was removed on origin/knowledge", "dismissed it", "source's new status on origin/knowledge")
    assert [words in warning for words, warning in zip(told, warnings, strict=True)] == [True] * 3
    assert all(warning in other.git("log", "-1", "--format=%b", "knowledge") for warning in warnings)
    assert set(other.records()) == {MONGO, POSTGRES}


def test_two_reasons_for_one_dismissal_are_both_kept(pair):
    for clone, reason in zip(pair, ("not ours", "out of date"), strict=True):
        clone.kb("dismiss", "ADR-3", "--reason", reason)
        clone.kb("sync", "--push")
    assert "not ours; out of date" in pair[1].kb("list", "--dismissed", "--json").out


def test_a_change_that_only_the_earlier_scan_saw_does_not_pass_for_an_edit(pair):
    one, other = pair
    one.replace(QUEUE, "Accepted", "Deprecated")
    one.settle()
    one.commit({QUEUE: SAMPLES[QUEUE].replace("06-25", "06-26")})
    one.git("push", "--quiet", "origin", "main")
    other.git("pull", "--quiet")
    other.settle()
    one.kb("sync", "--push")
    other.kb("sync")
    other.settle()
    assert (other.record(QUEUE)["status"], other.record(QUEUE)["date"]) == ("accepted", "2024-06-26")


@pytest.mark.parametrize("options", [("--depth=1", "--no-single-branch"), ("--filter=blob:none",)])
def test_a_clone_that_lacks_the_past_merges_as_any_other(pair, remote, options):
    remote.git("config", "uploadpack.allowFilter", "true")
    one, _ = pair
    one.edit_record(QUEUE, TITLE, "title: First")
    one.kb("sync", "--push")
    thin = remote.clone("thin", *options)
    thin.kb("init")
    thin.edit_record(QUEUE, "status: accepted", "status: rejected")
    one.edit_record(QUEUE, "title: First", "title: Second")
    one.kb("sync", "--push")
    thin.kb("sync", "--push")
    assert (thin.record(QUEUE)["title"], thin.record(QUEUE)["status"]) == ("Second", "rejected")


class TestBadInput:
    def test_no_remote(self, approved):
        assert "git remote add" in approved.kb("sync", status=2).err

    def test_no_knowledge_anywhere(self, repo, remote):
        before = repo.refs()
        assert "`kb scan` starts one" in repo.kb("sync", status=2).err
        assert repo.refs() == before

    def test_a_remote_that_is_gone(self, pair, remote):
        shutil.rmtree(remote.path)
        before = pair[0].refs()
        assert "could not fetch from `origin`" in pair[0].kb("sync", "--push", status=2).err
        assert pair[0].refs() == before

    def test_a_remote_branch_that_is_not_kbs(self, approved, remote):
        approved.git("push", "--quiet", "origin", "main:refs/heads/knowledge")
        before = remote.refs(), approved.git("rev-parse", "knowledge")
        assert "is not kb's" in approved.kb("sync", "--push", status=2).err
        assert (remote.refs(), approved.git("rev-parse", "knowledge")) == before

    def test_a_refused_push_keeps_the_merge(self, pair, remote):
        one, other = pair
        for clone in pair:
            clone.kb("new", f"By {clone.path.name}", "-m", "So be it.")
        one.kb("sync", "--push")
        hook(remote, "echo 'This branch is protected.'; exit 1")
        result = other.json("sync", "--push", status=2)
        assert "This branch is protected." in result["error"]
        assert (result["pushed"], result["to_push"]) == (False, True)
        assert {"By repo", "By other"} <= set(other.records())

    def test_a_branch_that_moves_during_the_push_is_merged_again(self, pair, remote):
        one, other = pair
        for clone in pair:
            clone.kb("new", f"By {clone.path.name}", "-m", "So be it.")
        one.git("push", "--quiet", "origin", "knowledge:refs/heads/later")
        hook(remote, "rm $0; unset GIT_QUARANTINE_PATH; git update-ref refs/heads/knowledge refs/heads/later")
        assert other.json("sync", "--push")["pushed"]
        assert {"By repo", "By other"} <= set(remote.records())

    def test_a_remote_branch_that_was_deleted_is_put_back(self, pair, remote):
        remote.git("branch", "-D", "knowledge")
        pair[1].kb("sync", "--push")
        assert set(remote.records()) == set(SAMPLES)

    def test_what_the_remote_dropped_is_kept_but_not_pushed_back_unawares(self, pair, remote):
        remote.git("branch", "--force", "knowledge", "knowledge~")
        assert "was rewritten" in pair[1].kb("sync", "--push", status=2).err
        assert remote.records() == {}
        pair[1].kb("sync", "--push")
        assert set(remote.records()) == set(SAMPLES)

    def test_an_uncommitted_edit_in_the_way_is_kept(self, pair):
        one, other = pair
        one.edit_record(QUEUE, TITLE, "title: Queue all mail")
        one.kb("sync", "--push")
        file, draft = other.record(QUEUE)["file"], other.record_text(QUEUE) + "\nA thought.\n"
        one.knowledge.write({"decisions/draft.md": "half written\n"})
        assert "uncommitted edits in 1 file" in one.kb("sync", "--push").err
        other.knowledge.write({file: draft})
        assert "Commit or discard your edits" in other.kb("sync", status=2).err
        assert other.knowledge.read(file) == draft

    def test_a_broken_record_is_shown_whole_and_cannot_steer_the_terminal(self, pair):
        one, other = pair
        file = one.record(QUEUE)["file"]
        one.knowledge.replace(file, TITLE, "title: [never closed \x1b[2J")
        other.edit_record(QUEUE, "status: accepted", "status: rejected")
        one.kb("sync", "--push")
        shown = other.kb("sync", status=1).out
        assert all(words in shown for words in ("the whole file", "never closed \ufffd[2J", "status: rejected"))
        other.kb("sync", "--mine", "all")
        other.kb("validate")
