"""The doctor changes nothing unless asked, and then never a person's work."""

import shutil

from kb.base.user_settings import settings_path
from tests.support.repos import Repo
from tests.support.samples import QUEUE


def findings(repo, *options):
    return {one["check"]: one for one in repo.json("doctor", *options, status=1)["findings"]}


def test_a_repository_that_kb_has_never_touched_is_healthy_and_stays_untouched(repo):
    before = sorted(repo.path.rglob("*"))
    assert "All is well" in repo.kb("doctor", "--fix").out
    assert sorted(repo.path.rglob("*")) == before


def test_what_needs_no_judgement_is_explained_and_then_repaired(approved):
    approved.kb("hook", "install")
    (approved.path / ".git/hooks/pre-commit").chmod(0o644)
    shutil.rmtree(approved.knowledge.path)
    approved.write({".kb-999999999-0123abcd.tmp": "half", "mine.tmp": "whole"})
    for _ in range(2):
        found = findings(approved)
        assert {check: one["fixable"] for check, one in found.items()} == dict.fromkeys(
            ("leftovers", "checkout", "hook"), True
        )
    assert found["hook"]["hint"] == "`kb doctor --fix` installs it again."
    assert approved.kb("doctor", "--fix").out.count("Repaired: ") == 3
    approved.kb("hook", "status")
    assert "queue" in approved.record_text(QUEUE)
    assert approved.git("status", "--porcelain") == "?? mine.tmp"


def test_what_a_person_wrote_is_named_and_left_as_it_is(approved):
    file = approved.record(QUEUE)["file"]
    approved.knowledge.write({file: "---\ntitle: [\n---\n"})
    Repo(settings_path().parent).write({settings_path().name: "model: [\n"})
    found = findings(approved, "--fix")
    assert found.keys() == {"records", "settings"}
    assert file in found["records"]["message"]
    assert approved.knowledge.read(file) == "---\ntitle: [\n---\n"
    assert settings_path().read_text() == "model: [\n"


def test_a_moved_repository_is_linked_again_with_its_edits(approved):
    approved.knowledge.write({"notes.txt": "mine\n"})
    moved = Repo(approved.path.rename(approved.path.with_name("moved")))
    assert "moved or copied" in findings(moved)["checkout"]["message"]
    moved.kb("doctor", "--fix")
    assert moved.knowledge.git("status", "--porcelain") == "?? notes.txt"


def test_an_emptied_ref_is_not_taken_for_a_branch_that_never_was(approved):
    approved.write({".git/refs/heads/knowledge": ""})
    assert "logs/refs/heads/knowledge" in findings(approved, "--fix")["branch"]["hint"]


def test_a_hosted_model_without_its_key_is_named(repo):
    repo.kb("config", "model", "some-model")
    assert "KB_MODEL_KEY" in findings(repo)["model"]["hint"]


def test_a_hook_that_a_later_hooks_path_passes_by_is_named(approved):
    approved.git("config", "core.hooksPath", ".githooks")
    assert "All is well" in approved.kb("doctor").out
    approved.git("config", "--unset", "core.hooksPath")
    approved.kb("hook", "install")
    approved.git("config", "core.hooksPath", ".githooks")
    found = findings(approved, "--fix")["hook"]
    assert (found["fixable"], found["hint"]) == (False, "`kb hook status` says what to add.")
    approved.kb("hook", "uninstall")
    assert "All is well" in approved.kb("doctor").out
