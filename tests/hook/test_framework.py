"""With the real pre-commit framework."""

import shutil

import pytest
import yaml

from tests.generated import ROOT
from tests.hook.hooks import FORBIDS, HARMLESS, OWN_HOOK, VIOLATION, Hooked
from tests.support.repos import Repo
from tests.support.ruled import DB

CONFIG = ".pre-commit-config.yaml"
OTHER = {
    "repo": "local",
    "hooks": [{"id": "other", "name": "framework ran", "language": "fail", "entry": "No.", "files": "refused"}],
}


def configure(repo, *repos):
    repo.passes({CONFIG: yaml.safe_dump({"repos": list(repos)})}, "--no-verify")


def framework(repo, *arguments):
    printed, status = repo.run("pre-commit", *arguments)
    assert status == 0, printed


def assert_all_run_once(repo):
    for files in (VIOLATION, {"veto": ""}, {"refused": ""}):
        printed = repo.blocks(files)
        counts = [printed.count(text) for text in ("own hook ran", "framework ran", FORBIDS)]
        assert counts == [1, 1, files is VIOLATION], printed


@pytest.fixture
def published(tmp_path):
    """This project's hook, as the framework clones it."""
    source = Repo.create(tmp_path / "published")
    shutil.copytree(ROOT / "hooks", source.path / "hooks")
    revision = source.commit({".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_bytes()})
    return {"repo": source.path.as_uri(), "rev": revision, "hooks": [{"id": "kb-check"}]}


def test_the_published_hook(ruled, published):
    configure(ruled, published)
    framework(ruled, "install")
    assert "refuses commits in .knowledge/" in ruled.hook("status")["warnings"][0]
    assert FORBIDS in ruled.blocks(VIOLATION)
    for options in (["--all"], [DB]):
        ruled.write(VIOLATION)
        assert FORBIDS in ruled.blocks({}, *options)
    ruled.stage(HARMLESS)
    ruled.write(VIOLATION)
    assert "Passed" in ruled.passes({})
    assert "were not checked" in ruled.passes(VIOLATION, KB_PROGRAM=shutil.which("false"))


def test_kb_runs_once_when_both_its_hook_and_the_framework_name_it(ruled, published):
    configure(ruled, published)
    framework(ruled, "install")
    assert ruled.hook("install")["warnings"] == []
    assert ruled.blocks(VIOLATION).count(FORBIDS) == 1
    framework(ruled, "install")
    assert ruled.blocks(VIOLATION).count(FORBIDS) == 1
    configure(ruled, published | {"hooks": [{"id": "kb-check", "stages": ["manual"]}]})
    assert "out of the pre-commit stage" in ruled.hook("status", status=1)["reason"]


def test_this_projects_own_entry(ruled):
    (local,) = yaml.safe_load((ROOT / CONFIG).read_text())["repos"]
    shutil.copytree(ROOT / "hooks", ruled.path / "hooks")
    configure(ruled, local | {"hooks": [hook for hook in local["hooks"] if hook["id"] == "kb-check"]})
    framework(ruled, "install")
    assert FORBIDS in ruled.blocks(VIOLATION)


def test_the_entry_that_kb_prints_where_the_frameworks_hook_is_shared(ruled, home):
    configure(ruled, OTHER)
    framework(ruled, "init-templatedir", str(home / "template"))
    ruled.git("config", "--global", "core.hooksPath", str(home / "template/hooks"))
    entry = ruled.hook("install", status=1)["entry"]
    ruled.passes({CONFIG: f"{ruled.read(CONFIG)}{entry['text']}\n"})
    assert ruled.hook("status")["manager"] == "pre-commit"
    assert FORBIDS in ruled.blocks(VIOLATION)


def test_commits_in_the_knowledge_need_no_settings_for_it(ruled):
    configure(ruled, OTHER)
    framework(ruled, "install")
    knowledge = Hooked(ruled.knowledge.path)
    assert "No .pre-commit-config.yaml" in knowledge.blocks(HARMLESS)
    ruled.hook("install")
    knowledge.passes(HARMLESS)
    assert "decisions/broken.md" in knowledge.blocks({"decisions/broken.md": "---\nid: [\n---\n"})
    assert "No .pre-commit-config.yaml" in ruled.blocks({CONFIG: None})


@pytest.mark.parametrize("order", ["pre-commit kb", "kb pre-commit", "pre-commit kb pre-commit", "kb pre-commit kb"])
def test_three_hooks_installed_in_any_order(ruled, order):
    configure(ruled, OTHER)
    ruled.script(".git/hooks/pre-commit", OWN_HOOK, 0o700)
    original = ruled.hook_files()
    for tool in order.split():
        ruled.hook("install") if tool == "kb" else framework(ruled, "install")
    assert bool(ruled.hook("status")["warnings"]) == order.endswith("pre-commit")
    assert_all_run_once(ruled)
    ruled.hook("uninstall")
    printed = ruled.passes(VIOLATION)
    assert (printed.count("own hook ran"), printed.count("framework ran")) == (1, 1)
    framework(ruled, "uninstall")
    assert ruled.hook_files() == original
