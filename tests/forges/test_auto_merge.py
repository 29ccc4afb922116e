"""Only what repeats reviewed code and documents may merge with nobody looking."""

import pytest

from tests.forges.hosting import as_reviewer, states
from tests.support.repos import PROPOSAL
from tests.support.samples import CACHE, CACHE_TEXT, POSTGRES, QUEUE, SAMPLES
from tests.support.shop import SHOP


@pytest.fixture
def trusting(repo, remote, steps):
    """A team that has opted its decisions in."""
    return steps.take(repo, opt_in)


def opt_in(repo):
    repo.kb("init")
    repo.kb("config", "auto_merge", "decisions")
    repo.kb("config", "review", "pull-request")
    repo.kb("scan")


def test_only_the_named_topic_is_opted_in(trusting, forge):
    trusting.commit(SHOP)
    trusting.git("push", "--quiet", "origin", "main")
    trusting.kb("scan")
    assert trusting.kb("propose").out.count("it merges when its checks pass") == 1
    assert (forge.open_pull().auto_merge, forge.open_pull("graph").auto_merge) == (True, False)
    writes = len(forge.writes())
    trusting.kb("propose")
    assert len(forge.writes()) == writes


def test_with_nothing_to_wait_for_it_merges_at_once(trusting, forge):
    forge.has_checks = False
    assert states(trusting) == {"decisions": "merged"}
    assert states(trusting) == {}
    assert set(trusting.records()) == set(SAMPLES)


def test_a_forge_that_declines_leaves_it_for_a_person(trusting, forge):
    forge.allows_auto_merge = False
    assert "auto-merge could not be turned on" in trusting.kb("propose").err
    assert not forge.open_pull().auto_merge


def test_a_proposal_cannot_opt_itself_in(team, github):
    team.kb("propose")
    team.kb("config", "auto_merge", "decisions")
    assert states(team) == {"decisions": "unchanged", "edits": "opened"}
    assert not any(pull.auto_merge for pull in github.pulls)


def test_no_other_topic_can_be_opted_in(repo, remote, github):
    repo.kb("init", "--review", "pull-request")
    assert "All else waits for a person" in repo.kb("config", "auto_merge", "chats", status=2).err
    repo.knowledge.replace("kb.yaml", "auto_merge: []", "auto_merge: [edits]")
    repo.kb("new", "Review on Fridays", "-m", "We review on Fridays.")
    assert "waits for a person" in repo.kb("propose").err
    assert not github.open_pull("edits").auto_merge


def test_code_that_was_never_pushed_was_never_reviewed(trusting, github):
    trusting.commit({CACHE: CACHE_TEXT})
    trusting.kb("scan")
    assert "not on the remote's source branch" in trusting.kb("propose").err
    assert not github.open_pull().auto_merge


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("grounding: stated", "grounding: model", "does not come from a scan"),
        ("    blob:", "    quote: We said so.\n    blob:", "does not come from a scan"),
        ("status: accepted", "status: rejected", "holds a person's change"),
        ("status: accepted", "status: [", "cannot be read"),
    ],
)
def test_a_record_from_a_model_a_chat_or_a_person_waits(trusting, remote, github, old, new, reason):
    trusting.git("push", "--quiet", "origin", "knowledge", PROPOSAL)
    reviewer = as_reviewer(remote)
    reviewer.replace(trusting.record(POSTGRES)["file"], old, new)
    reviewer.git("push", "--quiet")
    assert reason in trusting.kb("propose").err
    assert not github.open_pull().auto_merge


def test_it_is_stopped_before_a_persons_change_is_pushed(trusting, remote, forge):
    trusting.kb("propose")
    scanned = remote.git("rev-parse", PROPOSAL)
    trusting.kb("dismiss", trusting.id(QUEUE))
    assert "Auto-merge is now off" in trusting.kb("propose").err
    assert (forge.open_pull().auto_merge, forge.stopped_at) == (False, [scanned])
    assert remote.git("rev-parse", PROPOSAL) != scanned


def test_without_a_token_to_stop_it_that_change_is_not_pushed(trusting, remote, github, monkeypatch):
    trusting.kb("propose")
    scanned = remote.git("rev-parse", PROPOSAL)
    trusting.kb("dismiss", trusting.id(QUEUE))
    monkeypatch.delenv(github.token_variable)
    assert "cannot stop its auto-merge" in trusting.kb("propose", status=2).err
    assert remote.git("rev-parse", PROPOSAL) == scanned
