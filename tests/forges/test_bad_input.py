"""Whatever goes wrong: a clear message, no duplicate, and nothing lost."""

import pytest

from tests.forges.github_stand_in import GitHubStandIn
from tests.forges.hosting import as_reviewer, branches, receive_hook, states
from tests.forges.stand_in import TOKEN
from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, POSTGRES, QUEUE
from tests.support.shop import SHOP


def test_no_remote(scanned):
    assert "git remote add" in scanned.kb("propose", status=2).err
    assert "Use PostgreSQL for orders" in scanned.kb("propose", "--dry-run").out


def test_no_knowledge(repo, remote):
    assert "kb scan" in repo.kb("propose", status=2).err
    assert "kb scan" in repo.kb("propose", "--dry-run", status=2).err


def test_a_remote_that_cannot_be_reached(team, tmp_path):
    team.git("remote", "set-url", "origin", str(tmp_path / "gone.git"))
    assert "could not fetch" in team.kb("propose", status=2).err
    assert len(team.pending()) == 3


def test_without_a_token_it_pushes_and_gives_the_page_to_open(team, remote, forge, monkeypatch):
    monkeypatch.delenv(forge.token_variable)
    result = team.kb("propose", status=2)
    assert "no token" in result.err
    assert "_TOKEN" in result.err
    assert "/compare/knowledge..." in result.out or "/-/merge_requests/new?" in result.out
    assert (PROPOSAL in branches(remote), forge.requests) == (True, [])
    monkeypatch.setenv(forge.token_variable, TOKEN)
    assert states(team) == {"decisions": "opened"}


@pytest.mark.parametrize(("token", "told"), [("not-the-right-one", "HTTP 401"), ("not-the\nright-one", "characters")])
def test_a_bad_token_is_reported_and_never_shown(team, forge, monkeypatch, token, told):
    monkeypatch.setenv(forge.token_variable, token)
    result = team.kb("propose", status=2)
    assert told in result.err
    assert "right-one" not in result.err + result.out


def test_a_refused_topic_does_not_hold_up_the_others(team, remote, github):
    team.commit(SHOP)
    team.kb("scan")
    hook = receive_hook(remote, 'case "$1" in */decisions) echo commits must be signed; exit 1;; esac', "update")
    assert "commits must be signed" in team.kb("propose", status=2).err
    assert [pull.branch for pull in github.pulls] == ["knowledge-proposal/graph"]
    hook.unlink()
    assert states(team) == {"decisions": "opened", "graph": "unchanged"}


def test_a_base_that_may_not_be_created(team, remote):
    receive_hook(remote, "exit 1")
    assert "Someone who may create it" in team.kb("propose", status=2).err
    assert len(team.pending()) == 3


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"Retry-After": 7}, 7),
        (403, {"Retry-After": 9}, 9),
        (429, {"Retry-After": "Fri, 15 Jan 2027 08:00:30 GMT"}, 30),
        (403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1_800_000_020}, 20),
        (429, {"RateLimit-Remaining": 0, "RateLimit-Reset": 1_800_000_025}, 25),
        (429, {"Retry-After": "soon"}, 60),
    ],
)
def test_throttling_is_waited_out(team, github, waits, status, headers, seconds):
    github.fail("POST", status, headers)
    assert states(team) == {"decisions": "opened"}
    assert (waits, len(github.pulls)) == ([seconds], 1)


@pytest.mark.parametrize(("seconds", "times", "waited"), [(3600, 1, []), (5, 3, [5, 5])])
def test_throttling_that_lasts_is_an_error(team, github, waits, seconds, times, waited):
    github.fail("POST", 429, {"Retry-After": seconds}, times=times)
    assert f"asks for {seconds} seconds" in team.kb("propose", status=2).err
    assert waits == waited
    assert states(team) == {"decisions": "opened"}


def test_a_lack_of_rights_is_not_taken_for_throttling(team, github, waits):
    github.fail("POST", 403, content={"message": "Actions is not permitted to create pull requests"})
    assert "not permitted to create" in team.kb("propose", status=2).err
    assert waits == []


def test_a_lost_reply_makes_no_second_pull_request(team, forge):
    forge.lose_reply("POST")
    assert states(team) == {"decisions": "opened"}
    assert (len(forge.pulls), len(forge.writes())) == (1, 1)


def test_a_pull_request_that_was_opened_meanwhile_is_taken_over(team, forge):
    team.git("push", "--quiet", "origin", "knowledge", PROPOSAL)
    pull = forge.add_pull(PROPOSAL, "knowledge", "By hand", "")
    forge.fail("GET", 200, content=[])
    team.kb("propose")
    assert forge.pulls == [pull]
    assert "Use PostgreSQL for orders" in pull.body


def test_a_failing_server_is_asked_again_only_where_that_is_safe(team, github):
    github.fail("GET", 502, content=b"<html>Bad gateway</html>")
    github.fail("POST", 503)
    assert "HTTP 503" in team.kb("propose", status=2).err
    assert (github.pulls, len(github.writes())) == ([], 1)
    assert states(team) == {"decisions": "opened"}


@pytest.mark.parametrize("content", [b"<html>Please sign in</html>", [{"number": "one"}]])
def test_a_reply_that_makes_no_sense_is_not_taken_for_no_pull_requests(team, github, content):
    github.fail("GET", 200, content=content)
    assert "is not what GitHub sends" in team.kb("propose", status=2).err
    assert github.writes() == []


def test_a_redirect_on_the_same_server_keeps_its_method(team, github):
    github.fail("POST", 301, {"Location": "/repos/acme/shop/pulls"})
    assert states(team) == {"decisions": "opened"}


@pytest.mark.parametrize(("status", "header", "form"), [(307, "Location", "{}"), (200, "Link", '<{}>; rel="next"')])
def test_the_token_follows_no_pointer_to_another_server(team, remote, github, status, header, form):
    other = GitHubStandIn(remote)
    github.fail("GET", status, {header: form.format(f"{other.origin}/user")}, content=[])
    try:
        assert "which the token is not meant for" in team.kb("propose", status=2).err
    finally:
        other.stop()
    assert other.requests == []


def test_a_branch_that_moves_during_the_push_is_merged_and_never_forced(team, remote, github, monkeypatch):
    team.kb("propose")
    reviewer, postgres, queue = as_reviewer(remote), *(team.record(one)["file"] for one in (POSTGRES, QUEUE))
    reviewer.replace(postgres, "title: Use PostgreSQL for orders", "title: Use Postgres")
    theirs = reviewer.commit({queue: None})
    team.commit({CACHE: CACHE_TEXT})
    team.kb("scan")
    # kb asks the forge between its fetch and its push.
    answer, pushes = github.answer, [lambda: reviewer.git("push", "--quiet")]
    monkeypatch.setattr(github, "answer", lambda request: (pushes and pushes.pop()(), answer(request))[1])
    assert states(team) == {"decisions": "updated"}
    assert remote.git("merge-base", theirs, PROPOSAL) == theirs
    assert github.open_pull().title.endswith("3 new, 1 dismissed")
    assert "Use Postgres]" in github.open_pull().body


def test_two_peoples_edits_of_one_field_stop_it_and_both_are_kept(team, remote, github):
    team.kb("propose")
    file, title = team.record(POSTGRES)["file"], "title: Use PostgreSQL for orders"
    reviewer = as_reviewer(remote)
    theirs = reviewer.replace(file, title, "title: Theirs")
    reviewer.git("push", "--quiet")
    team.knowledge.git("switch", "--quiet", PROPOSAL)
    ours = team.knowledge.replace(file, title, "title: Ours")
    team.knowledge.git("switch", "--quiet", "knowledge")
    assert "Two people changed the same thing" in team.kb("propose", status=2).err
    assert (remote.git("rev-parse", PROPOSAL), team.git("rev-parse", PROPOSAL)) == (theirs, ours)
