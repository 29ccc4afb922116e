"""Fetching and pushing, with remotes that are gone, refuse, move, or never reply."""

import shutil

import pytest

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.store.exchange import PushRefused, fetch, push
from kb.store.store import Store
from tests.support.repos import PROPOSAL, Repo

BOTH = ["knowledge", PROPOSAL]


def store_of(repo):
    return Store(Repository(repo.path))


@pytest.fixture
def published(scanned, remote):
    push(store_of(scanned), BOTH)
    return remote


@pytest.mark.parametrize(
    "options",
    [(), ("--single-branch",), ("--depth=1",), ("--depth=1", "--no-single-branch"), ("--filter=tree:0",)],
)
def test_every_kind_of_clone_gets_the_whole_history_and_prunes(scanned, published, options):
    published.git("config", "uploadpack.allowFilter", "true")
    scanned.commit({"later.py": "pass\n"})
    scanned.kb("approve", "ADR-1")
    scanned.git("push", "--quiet", "origin", "main", "knowledge")
    clone = published.clone("clone", *options)
    code = clone.git("rev-list", "main")
    fetch(store := store_of(clone))
    for branch in BOTH:
        assert store.remote(branch) == published.git("rev-parse", branch)
        whole = published.git("rev-list", "--objects", branch)
        assert clone.git("rev-list", "--objects", "--missing=print", f"origin/{branch}") == whole
    assert clone.git("rev-list", "main") == code
    published.git("branch", "--delete", "--force", PROPOSAL)
    fetch(store)
    assert store.remote(PROPOSAL) is None


def test_the_users_branches_and_tags_are_left_alone(scanned, published):
    scanned.git("push", "--quiet", "origin", "main:knowledge-base")
    published.git("branch", "--delete", "--force", "knowledge-base")
    scanned.git("tag", "--annotate", "--message", "Mine", "mine", "knowledge")
    scanned.git("config", "fetch.pruneTags", "true")
    scanned.git("config", "push.followTags", "true")
    before = scanned.refs()
    fetch(store_of(scanned))
    push(store_of(scanned), BOTH)
    assert scanned.refs() == before
    assert published.git("tag") == ""
    with pytest.raises(KbError, match="not one of kb's"):
        push(store_of(scanned), ["main"])


def test_the_last_copy_of_a_deleted_branch_is_kept(published):
    clone, tip = published.clone("clone"), published.git("rev-parse", "knowledge")
    published.git("branch", "--delete", "--force", "knowledge")
    fetch(store := store_of(clone))
    assert (store.local("knowledge"), store.remote("knowledge")) == (tip, None)


def test_a_clone_of_one_branch_knows_what_it_pushed(remote):
    clone = remote.clone("clone", "--depth=1")
    clone.kb("scan")
    push(store := store_of(clone), BOTH)
    assert store.remote(PROPOSAL) == store.local(PROPOSAL) == remote.git("rev-parse", PROPOSAL)


def test_no_remote(scanned):
    for attempt in (fetch, lambda store: push(store, BOTH)):
        with pytest.raises(KbError, match="has no remote"):
            attempt(store_of(scanned))


def test_an_unreachable_remote(scanned, published):
    shutil.rmtree(published.path)
    before = scanned.refs()
    with pytest.raises(KbError, match="could not fetch from `origin`"):
        fetch(store_of(scanned))
    with pytest.raises(KbError, match="could not ask it what arrived"):
        push(store_of(scanned), BOTH)
    assert scanned.refs() == before


def hook(remote: Repo, name, script):
    remote.write({f"hooks/{name}": f"#!/bin/sh\n{script}\n"})
    (remote.path / "hooks" / name).chmod(0o755)


def test_a_refusal_gives_the_remotes_words(scanned, remote):
    hook(remote, "pre-receive", "echo 'This branch is protected.'; exit 1")
    with pytest.raises(PushRefused, match="This branch is protected") as refusal:
        push(store_of(scanned), BOTH)
    assert not refusal.value.moved


def test_a_branch_that_moved_is_fetched_and_never_forced(scanned, published):
    other = published.clone("other")
    for clone in (scanned, other):
        clone.kb("new", f"By {clone.path.name}", "-m", "So be it.")
    push(store_of(other), ["knowledge"])
    with pytest.raises(PushRefused) as refusal:
        push(store := store_of(scanned), ["knowledge"])
    assert refusal.value.moved
    assert store.remote("knowledge") == published.git("rev-parse", "knowledge") == other.git("rev-parse", "knowledge")


def test_a_push_whose_reply_is_lost_has_succeeded(scanned, remote):
    hook(remote, "reference-transaction", '[ "$1" != committed ] || { touch cut; kill -9 $PPID; }')
    push(store := store_of(scanned), ["knowledge"])
    assert (remote.path / "cut").exists()
    assert store.remote("knowledge") == store.local("knowledge")
