import itertools

import pytest

from kb.cli import output
from tests.support.chats import ClaudeSession
from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE
from tests.support.shop import SHOP, WITH_CACHE

GITHUB = ("GitHub", "noreply@github.com")


@pytest.fixture
def be(monkeypatch):
    """Sets who commits from now on, an hour after the one before."""
    hours = itertools.count()

    def become(author, committer=None):
        time = f"{2_000_000_000 + 3600 * next(hours)} +0000"
        for role, who in (("AUTHOR", author), ("COMMITTER", committer or author)):
            name, email = who if isinstance(who, tuple) else (who, f"{who}@example.org")
            for key, value in (("NAME", name), ("EMAIL", email), ("DATE", time)):
                monkeypatch.setenv(f"GIT_{role}_{key}", value)

    return become


def story(repo, *arguments):
    """Oldest first."""
    events = repo.json("log", *arguments)["events"]
    return [(event["action"], event["by"] and event["by"]["name"]) for event in reversed(events)]


@pytest.fixture
def reviewed(repo, be):
    """A proposal in which a reviewer has edited ADR-2 and deleted ADR-3. Gives the checkout, on `knowledge`."""
    be("scanner")
    repo.kb("scan")
    edited, deleted, checkout = repo.record(POSTGRES)["file"], repo.record(QUEUE)["file"], repo.knowledge
    be("reviewer")
    checkout.git("switch", PROPOSAL)
    checkout.replace(edited, "title: Use PostgreSQL", "title: Adopt PostgreSQL")
    checkout.commit({deleted: None})
    checkout.git("switch", "knowledge")
    return checkout


def assert_everyone_is_known(repo, via):
    assert story(repo, "ADR-2") == [
        ("proposed", "scanner"),
        ("edited", "reviewer"),
        ("approved", "merger"),
        ("superseded", "merger"),
    ]
    assert story(repo, "ADR-3") == [("proposed", "scanner"), ("dismissed", "reviewer")]
    assert {event["via"] for event in repo.json("log")["events"] if event["action"] == "approved"} == {via}


def test_a_forges_merge_keeps_everyone(repo, reviewed, be):
    be("merger", GITHUB)
    reviewed.git("merge", "--no-ff", "-m", f"Merge pull request #7 from team/{PROPOSAL}", PROPOSAL)
    assert_everyone_is_known(repo, "merge")
    assert "merger" in (text := repo.kb("log").out) and "pull request #7" in text


def test_a_rebase_lands_as_one_so_what_was_deleted_in_review_was_never_approved(repo, reviewed, be):
    be("merger")
    reviewed.git("cherry-pick", f"knowledge..{PROPOSAL}")
    assert_everyone_is_known(repo, "rebase")
    be("merger")
    repo.edit_record(MONGO, "scope: technical", "scope: meta")
    assert story(repo, "ADR-1")[-2:] == [("superseded", "merger"), ("edited", "merger")]


def test_a_local_approval_keeps_the_reviewers_commits(repo, reviewed, be):
    be("merger")
    repo.kb("approve", "--all")
    assert_everyone_is_known(repo, "kb approve")


def test_an_edit_is_credited_once_when_records_are_approved_one_by_one(repo, reviewed, be):
    be("merger")
    repo.kb("approve", "ADR-2")
    told = [("proposed", "scanner"), ("edited", "reviewer"), ("approved", "merger")]
    assert story(repo, "ADR-2")[:3] == told
    be("merger")
    repo.kb("approve", "--all")
    assert story(repo, "ADR-2") == [*told, ("superseded", "merger")]


@pytest.mark.parametrize(("committer", "approver"), [(GITHUB, None), ("merger", "merger")])
def test_a_squash_credits_nobody_with_what_git_did_not_keep(repo, reviewed, be, committer, approver):
    be("scanner", committer)
    reviewed.git("merge", "--squash", PROPOSAL)
    reviewed.git("commit", "-m", "Three decisions (#7)\n\nCo-authored-by: reviewer <reviewer@example.org>")
    assert story(repo, "ADR-2")[:3] == [("proposed", "scanner"), ("edited", None), ("approved", approver)]
    assert story(repo, "ADR-3") == [("proposed", "scanner"), ("dismissed", None)]
    (edit,) = (event for event in repo.json("log")["events"] if event["action"] == "edited")
    assert ([field["name"] for field in edit["fields"]], edit["among"][0]["name"]) == (["title"], "reviewer")


def test_a_squash_by_hand_is_approved_by_whoever_made_it(repo, reviewed, be):
    be("merger")
    reviewed.git("merge", "--squash", PROPOSAL)
    reviewed.git("commit", "--no-edit")
    assert story(repo, "ADR-1") == [("proposed", "scanner"), ("approved", "merger"), ("superseded", "merger")]


def test_a_squash_under_a_merge_commit(repo, reviewed, be):
    be("scanner", "merger")
    squash = reviewed.git("commit-tree", "-p", "knowledge", "-m", "Three decisions", f"{PROPOSAL}^{{tree}}")
    be("merger")
    reviewed.git("merge", "--no-ff", "-m", f"Merge branch '{PROPOSAL}'\n\nSee merge request team/shop!4", squash)
    assert story(repo, "ADR-2")[:3] == [("proposed", "scanner"), ("edited", None), ("approved", "merger")]
    assert "merge request !4" in repo.kb("log").out


def test_a_fast_forward_leaves_no_trace_of_who_approved(repo, be):
    be("scanner")
    repo.kb("scan")
    repo.knowledge.git("merge", PROPOSAL)
    assert story(repo, "ADR-3") == [("proposed", "scanner"), ("approved", None)]


def test_a_local_approval_names_who_proposed(repo, be):
    be("scanner")
    repo.kb("scan")
    be("approver")
    repo.kb("approve", "--all")
    assert story(repo, "ADR-3") == [("proposed", "scanner"), ("approved", "approver")]


def test_what_people_do_to_a_reviewed_record(approved, be):
    be("editor")
    approved.edit_record(QUEUE, "status: accepted", "status: deprecated")
    approved.knowledge.git("commit", "--amend", "--no-edit", "--date=2000000001 +0000")
    be("remover")
    approved.kb("dismiss", "ADR-3", "--reason", "Mail is outsourced")
    assert approved.json("log", "ADR-3")["events"][0]["reason"] == "Mail is outsourced"
    be("restorer")
    approved.kb("restore", "ADR-3")
    be("author")
    approved.kb("new", "Send mail by API", "--decision", "We call the provider.")
    approved.kb("supersede", "ADR-3", "--by", "send-mail-by-api")
    assert story(approved, "ADR-3")[-5:] == [
        ("approved", "Test"),
        ("edited", "editor"),
        ("dismissed", "remover"),
        ("restored", "restorer"),
        ("superseded", "author"),
    ]
    assert story(approved, "send-mail-by-api") == [("recorded", "author"), ("superseded", "author")]
    assert "status: accepted → deprecated" in approved.kb("log", "ADR-3").out


def test_declining_an_update_or_a_removal_is_not_dismissing_the_record(approved):
    approved.replace(QUEUE, "every message", "each message")
    approved.commit({MONGO: None})
    approved.kb("scan")
    approved.kb("dismiss", "ADR-3", "ADR-1", "--reason", "Keep it")
    events = [event for event in approved.json("log")["events"] if event["action"] == "dismissed"]
    assert {(one["number"], one["change"], one["reason"]) for one in events} == {
        ("ADR-1", "removed", "Keep it"),
        ("ADR-3", "changed", "Keep it"),
    }


def test_a_record_that_is_gone_still_has_its_story(approved):
    approved.commit({CACHE: CACHE_TEXT})
    approved.settle()
    approved.knowledge.git("revert", "--no-edit", "HEAD")
    approved.settle()
    approved.commit({CACHE: None})
    approved.settle()
    events = [one for one in reversed(approved.json("log", "ADR-4")["events"]) if one["action"] != "proposed"]
    assert [(one["action"], one["change"]) for one in events] == [
        ("approved", "new"),
        ("reverted", "new"),
        ("approved", "new"),
        ("approved", "removed"),
    ]


@pytest.mark.parametrize("join", ["git", "kb"])
def test_joining_two_clones_approves_nothing(approved, remote, be, join):
    approved.git("push", "origin", "knowledge")
    other = remote.clone("other")
    be("colleague")
    other.kb("dismiss", "ADR-3", "--reason", "No")
    other.kb("new", "Use UTC", "--decision", "All times are UTC.")
    other.git("push", "origin", "knowledge")
    be("editor")
    approved.edit_record(POSTGRES, "scope: technical", "scope: meta")
    be("joiner")
    if join == "git":
        approved.knowledge.git("pull", "--no-rebase", "--no-edit", "origin", "knowledge")
    else:
        approved.kb("sync")
    assert story(approved)[-3:] == [("dismissed", "colleague"), ("recorded", "colleague"), ("edited", "editor")]


def test_a_proposal_that_was_rebuilt_is_proposed_once(repo, remote, be):
    be("scanner")
    repo.kb("scan")
    repo.git("push", "origin", "knowledge", PROPOSAL)
    repo.commit({CACHE: CACHE_TEXT})
    be("colleague")
    repo.kb("new", "Use UTC", "--decision", "All times are UTC.")
    repo.kb("scan")
    be("merger")
    repo.knowledge.git("merge", "--no-ff", "--no-edit", PROPOSAL)
    assert story(repo, "ADR-3") == [("proposed", "scanner"), ("approved", "merger")]
    assert story(repo, "ADR-4") == [("proposed", "colleague"), ("approved", "merger")]
    assert story(repo, "use-utc") == [("recorded", "colleague")]


def test_what_waits_is_shown_only_when_asked_for(scanned):
    assert story(scanned) == []
    assert "--pending" in scanned.kb("log", "ADR-2", status=2).err
    (event,) = scanned.json("log", "--pending", "ADR-2")["events"]
    assert (event["action"], event["pending"]) == ("proposed", True)
    assert "No record is called" in scanned.kb("log", "nonsense", status=2).err


def test_a_node_goes_by_its_name_and_its_edges_are_told(repo):
    repo.commit(SHOP)
    repo.settle()
    repo.commit({"compose.yaml": WITH_CACHE})
    repo.settle()
    assert "+edge uses cache" in repo.kb("log", "web").out
    assert {event["kind"] for event in repo.json("log", "--kind", "datastore")["events"]} == {"datastore"}


def test_a_limit_says_that_there_is_more_and_at_ends_the_story(approved):
    approved.kb("dismiss", "ADR-3", "--reason", "No")
    answer = approved.json("log", "-n", "1")
    assert ([event["action"] for event in answer["events"]], answer["more"]) == (["dismissed"], True)
    assert story(approved, "--at", "knowledge~1") == story(approved, "-n", "0")[:-1]


def test_a_broken_version_is_named_and_the_story_goes_on(approved):
    file = approved.record(QUEUE)["file"]
    approved.knowledge.replace(file, "status: accepted", "status: [")
    approved.knowledge.replace(file, "status: [", "status: accepted")
    answer = approved.json("log", "ADR-3")
    assert [event["action"] for event in answer["events"]][:3] == ["edited", "edited", "approved"]
    assert answer["problems"][0]["file"].endswith(file)


def test_a_shallow_clone_credits_its_first_commit_with_nothing(approved):
    approved.kb("dismiss", "ADR-3", "--reason", "No")
    answer = approved.clone("shallow", "--depth=1", "--no-single-branch").json("log")
    assert answer["events"] == [] and "shallow" in answer["notes"][0]


def test_a_persons_own_pull_request_is_recorded_and_then_approved(repo, remote, be):
    repo.kb("init", "--review", "pull-request")
    repo.git("push", "origin", "knowledge")
    be("author")
    repo.kb("new", "Use UTC", "--decision", "All times are UTC.")
    be("author", "merger")
    repo.knowledge.git("cherry-pick", "knowledge-proposal/edits")
    assert story(repo) == []
    repo.git("push", "origin", "knowledge")
    assert story(repo, "use-utc") == [("recorded", "author"), ("approved", "merger")]


def test_an_edit_to_a_chats_record_that_was_never_pushed_is_credited(repo, home, be, monkeypatch):
    session = ClaudeSession(home, repo.path)
    session.human("Let's use SQLite instead of Postgres for the job queue because our budget was cut.")
    be("speaker")
    (record_id,) = repo.json("ingest")["new"]
    monkeypatch.setattr(output, "has_terminal", lambda: True)
    monkeypatch.setenv("GIT_EDITOR", "sed -i s/budget/plan/I")
    be("speaker")
    repo.kb("edit", record_id)
    be("approver")
    repo.kb("approve", "--all")
    assert story(repo, record_id) == [("proposed", "speaker"), ("edited", "speaker"), ("approved", "approver")]
