"""kb works in whatever shape of repository it meets, or says clearly why not."""

import shutil

import pytest

from tests.support.repos import PROPOSAL, Repo
from tests.support.samples import CACHE, CACHE_TEXT, POSTGRES, QUEUE, SAMPLES


def test_outside_a_repository(tmp_path):
    (tmp_path / "plain").mkdir()
    assert "not in a git repository" in Repo(tmp_path / "plain").kb("scan", status=2).err
    assert "is not a folder" in Repo(tmp_path / "absent").kb("list", status=2).err


def test_no_commits(tmp_path):
    repo = Repo.create(tmp_path / "empty")
    for command in (["scan"], ["scan", "--preview"], ["init"]):
        assert "no commits yet" in repo.kb(*command, status=2).err
    assert repo.refs() == ""


def test_no_identity(repo, home):
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert "git config --global user.name" in repo.kb("scan", status=2).err
    assert "knowledge" not in repo.refs()


def test_sha256(tmp_path):
    assert "SHA-1" in Repo.create(tmp_path / "new", "--object-format=sha256").kb("scan", status=2).err


def test_reading_before_the_first_scan_names_the_next_step(repo):
    for command in (["list"], ["search", "orders"], ["status"], ["validate"], ["approve", "--all"]):
        assert "kb scan" in repo.kb(*command, status=2).err
    assert repo.json("index")["records"] == 0


@pytest.mark.parametrize(
    ("prepare", "reason"),
    [
        (("config", "kb.branch", "main"), "is not kb's"),
        (("branch", "knowledge"), "is not kb's"),
        (("branch", "knowledge/base"), "leaves no room"),
        (("config", "kb.branch", ".knowledge"), "does not allow"),
    ],
)
def test_a_branch_that_is_not_kbs_is_left_alone(repo, prepare, reason):
    repo.git(*prepare)
    before = repo.refs()
    assert reason in repo.kb("scan", status=2).err
    assert (repo.refs(), repo.git("worktree", "list").count("\n")) == (before, 0)
    repo.git("config", "kb.branch", "decided")
    repo.settle()
    assert set(repo.records()) == set(SAMPLES)


def test_the_branch_checked_out_in_the_users_own_folder_is_not_moved(approved):
    approved.git("worktree", "remove", ".knowledge")
    approved.git("switch", "--quiet", "knowledge")
    assert "is checked out in" in approved.kb("scan", status=2).err
    assert set(approved.records()) == set(SAMPLES)
    approved.git("switch", "--quiet", "main")
    approved.kb("scan")


def test_two_worktrees_of_a_bare_repository_share_one_checkout(repo, tmp_path):
    bare = repo.clone("bare.git", "--bare")
    one, two = Repo(tmp_path / "one"), Repo(tmp_path / "two")
    bare.git("worktree", "add", "--quiet", str(one.path), "main")
    bare.git("worktree", "add", "--quiet", "-b", "feature", str(two.path))
    one.kb("scan")
    two.kb("approve", "--all")
    written = two.json("new", "Review on Fridays", "-m", "We review on Fridays.")["results"][0]
    assert "Fridays" in one.knowledge.read(written["file"])
    assert not two.knowledge.path.exists()
    assert len(one.records()) == len(two.records()) == 4


def test_from_a_linked_worktree_a_sub_folder_or_the_checkout_itself(repo, tmp_path):
    repo.git("worktree", "add", "--quiet", "-b", "agent", str(tmp_path / "agent"))
    Repo(tmp_path / "agent" / "services").kb("scan")
    repo.knowledge.kb("approve", "--all")
    assert repo.knowledge.rescan() == {}
    assert "queue" in repo.record_text(QUEUE)
    assert not (tmp_path / "agent" / ".knowledge").exists()


def test_a_bare_repository_and_ci_get_no_checkout(repo, monkeypatch):
    bare = repo.clone("bare.git", "--bare")
    bare.settle()
    monkeypatch.setenv("CI", "true")
    repo.settle()
    for each in (bare, repo):
        assert set(each.records()) == set(SAMPLES)
        assert not each.knowledge.path.exists()


def test_a_detached_checkout_without_branches(repo):
    repo.git("switch", "--quiet", "--detach")
    repo.git("branch", "--delete", "--force", "main")
    repo.settle()
    repo.commit({QUEUE: None})
    assert repo.json("search", "queue")["results"][0]["stale"]


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_repository(scanned, tmp_path, transfer):
    scanned.knowledge.write({"draft.txt": "unsaved\n"})
    moved = Repo(transfer(scanned.path, tmp_path / "moved"))
    moved.kb("approve", "--all")
    assert "queue" in moved.record_text(QUEUE)
    assert moved.knowledge.git("status", "--porcelain") == "?? draft.txt"
    assert "prunable" not in moved.git("worktree", "list")
    if scanned.path.exists():
        assert scanned.records() == {}
        assert not (scanned.knowledge.path / "decisions").exists()
        assert str(moved.path) not in scanned.git("worktree", "list")


def test_a_deleted_checkout_comes_back(approved):
    shutil.rmtree(approved.knowledge.path)
    assert set(approved.records()) == set(SAMPLES)
    approved.kb("scan")
    assert "queue" in approved.record_text(QUEUE)


def test_a_folder_of_that_name_that_is_not_kbs_is_left_alone(repo):
    repo.commit({".knowledge/ours.txt": "ours\n"})
    assert "is not kb's" in repo.kb("scan").err
    repo.kb("approve", "--all")
    assert [path.name for path in repo.knowledge.path.iterdir()] == ["ours.txt"]


def test_the_repositorys_own_hooks_do_not_run(repo):
    for name in (
        "pre-commit",
        "commit-msg",
        "post-checkout",
        "post-merge",
        "reference-transaction",
        "post-index-change",
    ):
        hook = repo.path / ".git" / "hooks" / name
        hook.write_text(f"#!/bin/sh\ntouch '{repo.path}/ran'\nexit 1\n")
        hook.chmod(0o755)
    repo.settle()
    assert len(repo.records()) == 3
    assert not (repo.path / "ran").exists()


def test_inside_a_hook_the_users_index_is_not_touched(scanned, monkeypatch):
    index = scanned.path / ".git" / "index"
    before = index.read_bytes()
    with monkeypatch.context() as hook:
        hook.setenv("GIT_INDEX_FILE", str(index))
        hook.setenv("GIT_DIR", str(scanned.path / ".git"))
        scanned.kb("approve", "--all")
    assert index.read_bytes() == before
    assert scanned.knowledge.git("status", "--porcelain") == ""


def test_a_sparse_checkout_still_gets_all_of_the_knowledge(repo):
    repo.git("sparse-checkout", "set", "--sparse-index", "services")
    repo.settle()
    assert "queue" in repo.record_text(QUEUE)


@pytest.mark.parametrize("options", [["--ref-format=reftable"], []], ids=["reftable", "relative worktrees"])
def test_newer_repository_formats(tmp_path, options):
    version = Repo(tmp_path).git("version").split()[2]
    if tuple(map(int, version.split(".")[:2])) < (2, 48):
        pytest.skip(f"git {version} has neither reftable nor relative worktree links")
    repo = Repo.create(tmp_path / "new", *options)
    repo.git("config", "worktree.useRelativePaths", str(not options))
    repo.commit(SAMPLES)
    repo.settle()
    repo.kb("dismiss", "ADR-3")
    repo.kb("restore", "ADR-3")
    assert repo.search("queue") == [QUEUE]
    assert repo.knowledge.git("status", "--porcelain") == ""


def test_kb_turns_on_no_repository_extension(repo):
    before = repo.git("config", "--local", "--list")
    repo.settle()
    assert repo.git("config", "--local", "--list") == before


class TestClones:
    @pytest.fixture
    def published(self, approved, remote):
        approved.git("push", "--quiet", "origin", "knowledge")
        return remote

    def test_a_plain_clone_reads_with_no_set_up_and_a_pull_brings_more(self, approved, published):
        clone = published.clone("reader")
        before = clone.refs()
        assert clone.search("queue") == [QUEUE]
        assert clone.refs() == before
        approved.commit({CACHE: CACHE_TEXT})
        approved.settle()
        approved.git("push", "--quiet", "origin", "main", "knowledge")
        clone.git("pull", "--quiet")
        assert clone.search("prices") == [CACHE]

    def test_a_shallow_clone_is_told_how_to_fetch_and_a_scan_does_it(self, approved, published):
        clone = published.clone("shallow", "--depth=1")
        assert "git fetch origin knowledge:refs/remotes/origin/knowledge" in clone.kb("list", status=2).err
        assert clone.rescan() == {}
        assert (
            clone.git("rev-parse", "knowledge", "knowledge@{upstream}").split()
            == [approved.git("rev-parse", "knowledge")] * 2
        )

    def test_an_unreachable_remote_needs_offline(self, published):
        clone = published.clone("shallow", "--depth=1")
        shutil.rmtree(published.path)
        assert "--offline" in clone.kb("scan", status=2).err
        assert "knowledge" not in clone.refs()
        clone.kb("scan", "--offline")
        assert PROPOSAL in clone.refs()
        assert clone.kb("scan").err == ""

    def test_a_remote_that_works_only_through_the_users_settings(self, published):
        clone = published.clone("rewritten", "--single-branch")
        clone.git("remote", "set-url", "origin", "team:")
        clone.git("config", f"url.{published.path.as_uri()}.insteadOf", "team:")
        assert clone.rescan() == {}

    def test_a_partial_clone_downloads_only_when_it_writes(self, published):
        published.git("config", "uploadpack.allowFilter", "true")
        published.git("config", "uploadpack.allowAnySHA1InWant", "true")
        clone = published.clone("partial", "--filter=blob:none", "--no-checkout")
        assert "kb init" in clone.kb("list", status=2).err
        assert clone.rescan() == {}
        assert clone.search("refunds") == [POSTGRES]
