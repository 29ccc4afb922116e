"""Where a manager or core.hooksPath owns the hooks, kb writes nothing, and the entry that it prints works."""

import os
import subprocess

import pytest

from tests.hook.hooks import FORBIDS, HARMLESS, OWN_HOOK, VIOLATION
from tests.support.published import npm_file
from tests.workflows.programs import program

HUSKY_FILES = ("package.json", "index.js", "husky", "bin.js")


def entry_of(repo):
    files, tracked = repo.hook_files(), repo.git("status", "--porcelain", "--ignored")
    printed = repo.kb("hook", "install", status=1).out
    entry = repo.hook("status", status=1)["entry"]
    assert all(text in printed for text in ("not active", entry["file"], entry["text"]))
    assert (repo.hook_files(), repo.git("status", "--porcelain", "--ignored")) == (files, tracked)
    return entry


def assert_active(repo):
    assert repo.hook("install")["actions"] == []
    repo.passes(HARMLESS)
    assert repo.blocks(VIOLATION).count(FORBIDS) == 1
    assert "yours to remove" in repo.kb("hook", "uninstall").out


@pytest.fixture(scope="module")
def husky():
    return [npm_file("husky", "9.1.7", name) for name in HUSKY_FILES][-1]


def test_husky(husky, ruled):
    subprocess.run(["node", husky], cwd=ruled.path, check=True)
    entry = entry_of(ruled)
    assert entry["file"] == str(ruled.path / ".husky/pre-commit")
    ruled.write({entry["file"]: f"{entry['text']}\necho later step\n"})
    assert_active(ruled)
    (ruled.path / ".husky/_/pre-commit").unlink()
    assert ruled.hook("status", status=1)["hint"] == "Have husky install its hooks."


def test_lefthook(ruled):
    ruled.commit({"lefthook.yml": "pre-commit:\n  commands:\n    other:\n      run: exit 0\n"})
    assert ruled.run(program("lefthook"), "install")[1] == 0
    entry = entry_of(ruled)
    ruled.write({entry["file"]: entry["text"].replace("pre-commit", "pre-push")})
    ruled.hook("status", status=1)
    ruled.write({entry["file"]: entry["text"]})
    assert_active(ruled)
    ruled.write({entry["file"]: "pre-commit: ["})
    assert "lefthook.yml cannot be read" in ruled.hook("status", status=1)["reason"]


def test_uninstall_after_lefthook_has_pushed_kbs_hook_aside(ruled):
    ruled.script(".git/hooks/pre-commit", OWN_HOOK)
    ruled.hook("install")
    ruled.write({"lefthook.yml": "pre-commit:\n  commands:\n    other:\n      run: exit 0\n"})
    assert ruled.run(program("lefthook"), "install")[1] == 0
    assert ruled.hook("status", status=1)["manager"] == "lefthook"
    ruled.hook("uninstall")
    assert ruled.read(".git/hooks/pre-commit.old") == OWN_HOOK


@pytest.mark.parametrize("how", ["setting", "link"])
def test_a_tracked_folder(ruled, how):
    ruled.script(".githooks/pre-commit", OWN_HOOK)
    ruled.commit({})
    if how == "setting":
        ruled.git("config", "core.hooksPath", ".githooks")
    else:
        ruled.hooks.rename(ruled.hooks.with_name("unused"))
        ruled.hooks.symlink_to("../.githooks")
    entry = entry_of(ruled)
    for unreachable in (f"{OWN_HOOK}{entry['text']}\n", OWN_HOOK.replace("exec", f"# {entry['text']}\nexec")):
        ruled.write({".githooks/pre-commit": unreachable})
        ruled.hook("status", status=1)
    ruled.write({".githooks/pre-commit": OWN_HOOK.replace("exec", f"{entry['text']}\nexec")})
    assert_active(ruled)


def test_a_global_folder_and_an_entry_that_lets_a_broken_kb_pass(hooked, home, tmp_path):
    hooked.git("config", "--global", "core.hooksPath", "~/hooks")
    entry = entry_of(hooked)
    assert "other repositories share" in hooked.hook("status", status=1)["reason"]
    assert not (home / "hooks").exists()
    hooked.script(entry["file"], entry["text"])
    assert_active(hooked)
    hooked.script(tmp_path / "bin/kb", "#!/bin/sh\nexit 1\n")
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    assert hooked.passes(VIOLATION, PATH=path) == "kb could not check the rules.\n"


def test_a_folder_inside_the_git_directory_is_used(ruled):
    ruled.git("config", "core.hooksPath", str(ruled.path / ".git/my hooks"))
    ruled.hook("install")
    assert FORBIDS in ruled.blocks(VIOLATION)
    ruled.git("config", "--unset", "core.hooksPath")
    ruled.hook("uninstall")
    assert list((ruled.path / ".git/my hooks").iterdir()) == []


def test_hooks_that_are_turned_off(ruled):
    ruled.git("config", "core.hooksPath", os.devnull)
    assert "Hooks are off" in ruled.hook("install", status=1)["hint"]
