"""A hook that was there first keeps running, and comes back as it was."""

import sys

import pytest

from tests.hook.hooks import FORBIDS, HARMLESS, OWN_HOOK, VIOLATION

HOOK = ".git/hooks/pre-commit"
IN_PYTHON = f"#!{sys.executable}\nimport os\nprint('own hook ran')\nraise SystemExit(os.path.exists('veto'))\n"


@pytest.mark.parametrize(
    "text", [OWN_HOOK, IN_PYTHON, OWN_HOOK.partition("\n")[2]], ids=["ends in exec", "python", "no first line"]
)
def test_each_runs_once_and_either_can_block(ruled, text):
    ruled.script(HOOK, text, 0o710)
    original = ruled.hook_files()
    ruled.hook("install")
    installed = ruled.hook_files()
    assert ruled.hook("install")["actions"] == []
    assert ruled.hook_files() == installed
    assert ruled.passes(HARMLESS) == ruled.blocks({"veto": ""}) == "own hook ran\n"
    for files in (VIOLATION, VIOLATION | {"veto": ""}):
        printed = ruled.blocks(files)
        assert (printed.count("own hook ran"), printed.count(FORBIDS)) == (1, 1)
    ruled.hook("uninstall")
    assert ruled.hook_files() == original
    assert ruled.passes(VIOLATION) == "own hook ran\n"


def test_a_link_to_a_tracked_script_that_goes_by_its_name_and_its_neighbours(ruled):
    dispatcher = '#!/bin/sh\nfor step in "$(dirname "$0")/../../.git" "$0".*-step; do ls -d "$step" || exit; done\n'
    ruled.script("tools/dispatch", dispatcher)
    ruled.commit({})
    ruled.script(f"{HOOK}.first-step", "")
    (ruled.path / HOOK).symlink_to("../../tools/dispatch")
    ruled.hook("install")
    assert ruled.git("status", "--porcelain") == ""
    ruled.script(f"{HOOK}.later-step", "")
    printed = ruled.passes(HARMLESS)
    assert "/pre-commit.first-step" in printed
    assert "/pre-commit.later-step" in printed
    ruled.hook("uninstall")
    assert str((ruled.path / HOOK).readlink()) == "../../tools/dispatch"
    assert not (ruled.path / ".git/hooks.before-kb").exists()


def test_what_the_other_hook_stages_is_judged_too(ruled):
    ruled.script(HOOK, "#!/bin/sh\necho 'import pymongo' > generated.py\ngit add generated.py\n")
    ruled.hook("install")
    assert "generated.py:1" in ruled.blocks(HARMLESS)


def test_a_hook_that_was_turned_off_stays_off(ruled):
    ruled.script(HOOK, OWN_HOOK, 0o644)
    original = ruled.hook_files()
    ruled.hook("install")
    assert ruled.passes({"veto": ""}) == ""
    ruled.hook("uninstall")
    assert ruled.hook_files() == original


def test_no_hook_is_lost_when_another_was_written_over_kbs(ruled):
    ruled.script(HOOK, "#!/bin/sh\necho first\n")
    ruled.hook("install")
    ruled.script(HOOK, OWN_HOOK)
    assert not ruled.hook("status", status=1)["active"]
    assert "stays at" in ruled.kb("hook", "uninstall").out
    assert "is kept as" in ruled.kb("hook", "install").out
    assert ruled.passes(HARMLESS) == "own hook ran\n"
    ruled.hook("uninstall")
    assert (ruled.read(HOOK), ruled.read(f"{HOOK}.before-kb.1")) == (OWN_HOOK, "#!/bin/sh\necho first\n")


def test_with_no_other_hook_uninstall_leaves_no_file_or_setting(ruled):
    before = ruled.hook_files(), ruled.read(".git/config")
    ruled.hook("install")
    ruled.git("config", "core.hooksPath", "elsewhere")
    ruled.hook("uninstall")
    ruled.git("config", "--unset", "core.hooksPath")
    assert (ruled.hook_files(), ruled.read(".git/config")) == before
    assert ruled.hook("uninstall")["actions"] == []


def test_install_repairs_a_hook_that_git_would_pass_over(hooked):
    (hooked.path / HOOK).chmod(0o644)
    assert "not executable" in hooked.hook("status", status=1)["reason"]
    hooked.hook("install")
    assert FORBIDS in hooked.blocks(VIOLATION)


def test_a_hook_that_calls_kb_itself_gets_no_second_call(ruled):
    ruled.script(HOOK, "#!/bin/sh\nexec kb check --staged\n")
    assert ruled.hook("install")["actions"] == []
    assert ruled.blocks(VIOLATION).count(FORBIDS) == 1


def test_a_bare_repository(remote):
    assert "no working tree" in remote.kb("hook", "install", status=2).err
    assert "not active" in remote.kb("hook", "status", status=1).out
