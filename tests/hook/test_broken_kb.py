"""Only a finding stops a commit. Any other failure costs one line."""

import shutil
import sys

import pytest

from tests.hook.hooks import FORBIDS, HARMLESS, OWN_HOOK, VIOLATION


@pytest.fixture
def program(ruled, tmp_path):
    """A kb of the test's own, which has installed the hook."""
    path = tmp_path / "it's a $folder" / "kb"
    ruled.script(path, f"#!{sys.executable}\nfrom kb.__main__ import main\nmain()\n")
    ruled.script(".git/hooks/pre-commit", OWN_HOOK.replace('echo "own hook ran" >&2\nexec ', ""))
    assert ruled.run(path, "hook", "install")[1] == 0
    return path


@pytest.fixture
def bare_path(tmp_path):
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    return str(folder)


def test_it_finds_kb_with_nothing_on_path(ruled, program, bare_path):
    assert FORBIDS in ruled.blocks(VIOLATION, PATH=bare_path)


def test_once_kb_has_moved_the_one_on_path_serves(ruled, program):
    program.unlink()
    assert FORBIDS in ruled.blocks(VIOLATION)


def test_kb_is_gone(ruled, program, bare_path, monkeypatch):
    program.unlink()
    assert ruled.passes(VIOLATION, PATH=bare_path) == "kb: the rules were not checked: kb was not found.\n"
    ruled.blocks({"veto": ""}, PATH=bare_path)
    monkeypatch.setenv("PATH", bare_path)
    assert "is gone" in ruled.hook("status", status=1)["reason"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (f"#!{sys.executable}\nimport a_lost_library\n", "No module named 'a_lost_library'"),
        ("#!/no/such/python\n", "not found"),
        ("#!/bin/sh\nexit 1\n", "status 1"),
        ("#!/bin/sh\nkill -KILL $$\n", ""),
        ("#!/bin/sh\necho 'usage: kb' >&2\necho 'kb: error: no such command' >&2\nexit 2\n", "no such command"),
    ],
    ids=["traceback", "lost interpreter", "silent", "killed", "another program"],
)
def test_kb_is_broken(ruled, program, bare_path, text, why):
    program.write_text(text)
    (notice,) = ruled.passes(VIOLATION, PATH=bare_path).splitlines()
    assert notice.startswith("kb: the rules were not checked: ")
    assert why in notice


def test_status_sees_a_lost_interpreter_and_install_mends_it(ruled, program):
    program.write_text("#!/no/such/python\n")
    assert "/no/such/python" in ruled.hook("status", status=1)["reason"]
    ruled.hook("install")
    assert FORBIDS in ruled.blocks(VIOLATION)


def test_the_rules_come_from_the_branch_and_not_from_its_checkout(hooked):
    shutil.rmtree(hooked.knowledge.path)
    assert FORBIDS in hooked.blocks(VIOLATION)
    hooked.git("update-ref", "-d", "refs/heads/knowledge")
    (notice,) = hooked.passes(VIOLATION).splitlines()
    assert "no `knowledge` branch" in notice
    hooked.kb("check", "--staged", "--strict", status=2)


def test_settings_that_cannot_be_read(hooked):
    hooked.knowledge.write({"kb.yaml": "format: [\n"})
    hooked.knowledge.git("commit", "--all", "--no-verify", "--message", "Break the settings")
    (notice,) = hooked.passes(HARMLESS).splitlines()
    assert "kb.yaml" in notice
