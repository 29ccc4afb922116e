"""The watcher follows the refs, however git stores them, and never speaks to a remote."""

import pytest

from tests.spec.designs import write_spec
from tests.support.repos import PROPOSAL, Repo
from tests.support.samples import CACHE, CACHE_TEXT, SAMPLES, adr

DB = "services/orders/db.py"


def test_it_sees_the_knowledge_appear_and_change(repo, watch):
    watcher = watch(repo)
    repo.settle()
    watcher.next("records", records=3)
    repo.git("pack-refs", "--all")
    repo.kb("dismiss", "ADR-3")
    watcher.next("records", records=2)


def test_a_ref_that_moves_only_in_the_packed_file_is_seen(approved, watch):
    before, now = approved.git("rev-parse", "knowledge~", "knowledge").split()
    approved.git("pack-refs", "--all")
    watcher = watch(approved)
    approved.write({".git/packed-refs.new": approved.read(".git/packed-refs").replace(now, before)})
    (approved.path / ".git/packed-refs.new").replace(approved.path / ".git/packed-refs")
    watcher.next("records", records=0)


def test_reftable(tmp_path, watch):
    version = Repo(tmp_path).git("version").split()[2]
    if tuple(map(int, version.split(".")[:2])) < (2, 45):
        pytest.skip(f"git {version} has no reftable")
    repo = Repo.create(tmp_path / "new", "--ref-format=reftable")
    watcher = watch(repo, "--scan")
    watcher.next("scan", commit=repo.commit(SAMPLES), pending=3)
    repo.kb("approve", "--all")
    watcher.next("records", records=3)


def test_a_fetch_is_seen_from_a_linked_worktree(approved, watch):
    clone = approved.clone("clone")
    clone.git("worktree", "add", "--quiet", "../linked")
    linked = Repo(clone.path.parent / "linked")
    watcher = watch(linked)
    approved.kb("dismiss", "ADR-3")
    clone.git("fetch", "--quiet")
    watcher.next("records", records=2)
    linked.write({"mail.py": "def send(): ...\n"})
    watcher.until_indexed([DB, "mail.py"])


def test_a_bare_repository_has_only_records(approved, watch):
    bare = approved.clone("bare.git", "--bare")
    watcher = watch(bare)
    approved.kb("dismiss", "ADR-3")
    approved.git("push", "--quiet", str(bare.path), "knowledge")
    watcher.next("records", records=2)
    assert watcher.said("code") == watcher.said("warning") == []


def test_only_with_scan_is_anything_proposed(approved, watch):
    watcher = watch(approved)
    approved.commit({CACHE: CACHE_TEXT})
    approved.kb("dismiss", "ADR-3")
    watcher.next("records", records=2)
    assert approved.pending() == {}


def test_each_commit_is_scanned_and_nothing_is_pushed_until_the_user_asks(approved, remote, watch, tmp_path):
    approved.kb("sync", "--push")
    before, trace = remote.refs(), tmp_path / "git.trace"
    watcher = watch(approved, "--scan", environment={"GIT_TRACE": str(trace)})
    for start in (10, 20):
        numbers = range(start, start + 10)
        commit = approved.commit({f"docs/adr/00{n}-tool.md": adr(f"{n}. Use tool {n}", f"Use {n}.") for n in numbers})
        # So many documents also show a pattern.
        watcher.next("scan", commit=commit, pending=start + 1)
    assert watcher.stop() == (0, "")
    assert len(approved.json("review")["changes"]) == 21
    assert remote.refs() == before
    assert "commit-tree" in trace.read_text()
    assert not {"push", "fetch", "ls-remote"} & set(trace.read_text().split())
    approved.kb("propose")
    branches = set(remote.git("branch", "--format=%(refname:short)").split())
    assert branches == {"main", "knowledge", PROPOSAL, "knowledge-proposal/patterns"}


def test_it_starts_no_knowledge_branch_that_the_remote_may_have(repo, remote, watch):
    watcher = watch(repo, "--scan")
    (warning,) = watcher.said("warning")
    assert "Run `kb scan`" in warning
    assert "knowledge" not in repo.refs()
    repo.kb("scan")
    watcher.next("scan", pending=3)


def test_it_fetches_nothing_for_a_partial_clone(approved, watch):
    approved.git("config", "uploadpack.allowFilter", "true")
    clone = approved.clone("clone", "--filter=blob:none")
    clone.kb("scan")
    approved.commit({CACHE: CACHE_TEXT})
    clone.git("fetch", "--quiet")
    packs = set((clone.path / ".git/objects/pack").iterdir())
    assert any("never fetches" in warning for warning in watch(clone, "--scan").said("warning"))
    assert set((clone.path / ".git/objects/pack").iterdir()) == packs


def test_the_decisions_of_a_spec_are_proposed_once_it_is_approved(approved, watch):
    watcher = watch(approved, "--scan")
    write_spec(approved, "## Decisions\n\n- Pay refunds out weekly.\n", services="[]")
    watcher.next("specs", pending=1)
    assert [change["title"] for change in approved.json("review")["changes"]] == ["Pay refunds out weekly"]
