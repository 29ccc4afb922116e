"""The life of a proposal's pull request."""

import pytest

from tests.forges.hosting import as_reviewer, branches, receive_hook, states
from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE, SAMPLES, adr
from tests.support.shop import SHOP

GRAPH = "knowledge-proposal/graph"


def scan_after(team, files):
    team.commit(files)
    team.git("push", "--quiet", "origin", "main")
    team.kb("scan")


@pytest.mark.parametrize("product", ["github", "enterprise", "gitlab"])
def test_one_pull_request_is_opened_and_then_kept_up_to_date(team, serve, product):
    forge = serve(product)
    printed = team.kb("propose").out
    (pull,) = forge.pulls
    assert (pull.branch, pull.base, pull.title) == (PROPOSAL, "knowledge", "Review kb's decisions: 3 new")
    assert f"Opened {forge.origin}/acme/shop/" in printed

    assert states(team) == {"decisions": "unchanged"}
    assert len(forge.writes()) == 1

    scan_after(team, {CACHE: CACHE_TEXT})
    assert states(team) == {"decisions": "updated"}
    assert forge.pulls == [pull]
    assert (pull.title, pull.head) == ("Review kb's decisions: 4 new", team.git("rev-parse", PROPOSAL))
    assert "Cache prices" in pull.body

    forge.squash(pull)
    assert "Nothing to propose" in team.kb("propose").out
    assert set(team.records()) == {*SAMPLES, CACHE}


def test_day_one_works_where_knowledge_may_be_created_and_never_pushed_to(team, remote, github):
    receive_hook(remote, 'case "$1 $2" in "refs/heads/knowledge "*[!0]*) echo protected; exit 1;; esac', "update")
    printed = team.kb("propose").out
    assert remote.git("ls-tree", "-r", "--name-only", "knowledge").split() == [".gitattributes", "README.md", "kb.yaml"]
    assert "https://github.com/acme/shop/settings/branches" in printed
    assert "Require a pull request" in printed
    team.kb("new", "Review on Fridays", "-m", "We review on Fridays.")
    assert "protect" not in team.kb("propose").out
    assert len(github.pulls) == 2


def test_day_one_pushes_no_record_that_went_round_review(team, remote):
    team.knowledge.git("merge", "--quiet", PROPOSAL)
    assert "may have had no pull request" in team.kb("propose", status=2).err
    assert branches(remote) == {"main"}


def test_a_clone_that_started_its_own_root_joins_the_first(team, remote, github):
    other = remote.clone("other")
    other.kb("init", "--review", "pull-request", "--offline")
    other.kb("new", "Review on Fridays", "-m", "We review on Fridays.")
    team.kb("propose")
    other.git("remote", "set-url", "origin", "https://github.com/acme/shop")
    assert states(other) == {"decisions": "unchanged", "edits": "opened"}
    github.squash(github.open_pull("edits"))
    team.kb("propose")
    assert set(team.records()) == {"Review on Fridays"}


def test_each_topic_has_its_own_pull_request_and_can_be_named(team, remote, github):
    scan_after(team, SHOP)
    assert states(team, "graph") == {"graph": "opened"}
    assert branches(remote) == {"main", "knowledge", GRAPH}
    assert states(team) == {"decisions": "opened", "graph": "unchanged"}
    assert "Choose from chats, decisions, edits, graph" in team.kb("propose", "grpah", status=2).err


def test_merging_one_topic_pushes_nothing_to_the_other(team, remote, github):
    scan_after(team, SHOP)
    team.kb("propose")
    approved = remote.git("rev-parse", GRAPH)
    github.squash(github.open_pull())
    assert states(team) == {"graph": "unchanged"}
    assert remote.git("rev-parse", GRAPH) == approved
    github.squash(github.open_pull("graph"))
    assert states(team) == {}
    assert team.rescan() == {}


def test_nothing_is_pushed_until_asked_and_then_as_one_branch_a_topic(repo, remote, tmp_path):
    repo.commit({f"docs/adr/{n:04}-rule.md": adr(f"{n}. Rule {n}", f"We follow rule {n}.") for n in range(4, 21)})
    receive_hook(remote, f"cut -d' ' -f3 >> '{tmp_path}/pushes'", "post-receive")
    for command in (["scan"], ["scan"], ["review", "--list"], ["status"], ["propose", "--dry-run"]):
        repo.kb(*command)
    assert len(repo.pending()) == 21
    assert not (tmp_path / "pushes").exists()
    for _ in range(2):
        repo.kb("propose")
    pushed = ["knowledge", PROPOSAL, "knowledge-proposal/patterns"]
    assert (tmp_path / "pushes").read_text().split() == [f"refs/heads/{branch}" for branch in pushed]


def test_another_remote_gets_the_push_and_the_user_the_next_step(team, remote):
    printed = team.kb("propose").out
    assert remote.git("rev-parse", PROPOSAL) == team.git("rev-parse", PROPOSAL)
    assert f"Pushed `{PROPOSAL}`. Open a pull request into `knowledge`" in printed


def test_a_dry_run_prints_what_would_be_sent_and_changes_nothing(team, remote, github):
    before = team.refs()
    (preview,) = team.json("propose", "--dry-run")["proposals"]
    assert preview["description"] in team.kb("propose", "--dry-run").out
    assert (team.refs(), branches(remote), github.requests) == (before, {"main"}, [])
    team.kb("propose")
    assert preview["description"] in github.open_pull().body


def test_approvals_that_were_never_pushed_are_described_too(scanned, remote, github):
    scanned.kb("propose")
    published = remote.git("rev-parse", "knowledge")
    scanned.kb("approve", "ADR-3")
    assert "`kb sync --push`" in scanned.kb("propose").err
    assert remote.git("rev-parse", "knowledge") == published
    assert github.open_pull().title.endswith("3 new")


def test_what_people_wrote_on_the_pull_request_stays(team, forge):
    team.kb("propose")
    pull = forge.open_pull()
    pull.title, pull.draft = "Our first decisions", True
    pull.body = f"Look by Friday.\n\n{pull.body}\n\nThanks.".replace("\n", "\r\n")
    assert states(team) == {"decisions": "unchanged"}
    scan_after(team, {CACHE: CACHE_TEXT})
    team.kb("propose")
    assert (pull.title, pull.draft) == ("Our first decisions", True)
    assert pull.body.startswith("Look by Friday.")
    assert pull.body.endswith("Thanks.")
    assert (pull.body.count("### New"), pull.body.count("Cache prices")) == (1, 1)


def test_a_forks_branch_of_the_same_name_is_left_alone(team, forge):
    team.git("push", "--quiet", "origin", "knowledge", PROPOSAL)
    theirs = forge.add_pull(PROPOSAL, "knowledge", "Mine", "Mine", from_fork=True)
    assert states(team) == {"decisions": "opened"}
    assert theirs.body == "Mine"


def test_a_proposal_that_has_become_empty_is_closed_and_may_return(team, forge):
    team.kb("propose")
    forge.squash(forge.open_pull())
    scan_after(team, {CACHE: CACHE_TEXT})
    team.kb("propose")
    scan_after(team, {CACHE: None})
    assert states(team) == {"decisions": "withdrawn"}
    assert [pull.state for pull in forge.pulls] == ["merged", "closed"]
    assert states(team) == {}
    scan_after(team, {CACHE: CACHE_TEXT})
    assert states(team) == {"decisions": "opened"}


class TestClosedPullRequests:
    @pytest.mark.parametrize("delete_branch", [False, True])
    def test_an_identical_one_is_not_reopened_until_something_changes(self, team, remote, forge, delete_branch):
        team.kb("propose")
        forge.close(forge.open_pull(), delete_branch=delete_branch)
        before = remote.git("for-each-ref", "refs/heads/knowledge*/*")
        scan_after(team, {"README.md": "Another commit.\n"})
        assert states(team) == {"decisions": "declined"}
        assert remote.git("for-each-ref", "refs/heads/knowledge*/*") == before
        scan_after(team, {CACHE: CACHE_TEXT})
        assert states(team) == {"decisions": "opened"}
        assert forge.open_pull().title.endswith("4 new")

    def test_nor_by_a_fresh_clone_that_scans_a_later_commit(self, team, remote, github):
        team.kb("propose")
        github.close(github.open_pull(), delete_branch=True)
        other = remote.clone("other")
        other.git("remote", "set-url", "origin", "https://github.com/acme/shop")
        scan_after(other, {"README.md": "Another commit.\n"})
        assert states(other) == {"decisions": "declined"}
        assert states(other, "--reopen") == {"decisions": "opened"}

    def test_nor_after_a_reviewer_edited_it(self, team, remote, github):
        team.kb("propose")
        reviewer = as_reviewer(remote)
        reviewer.commit({team.record(QUEUE)["file"]: None})
        reviewer.git("push", "--quiet")
        github.close(github.open_pull())
        assert states(team) == {"decisions": "declined"}

    def test_a_reverted_merge_is_proposed_again(self, team, remote, github):
        team.kb("propose")
        github.squash(github.open_pull())
        reviewer = as_reviewer(remote, branch="knowledge")
        reviewer.git("revert", "--no-edit", "HEAD")
        reviewer.git("push", "--quiet")
        team.git("fetch", "--quiet", "--prune")
        assert set(team.rescan()) == {MONGO, POSTGRES, QUEUE}
        assert states(team) == {"decisions": "opened"}
