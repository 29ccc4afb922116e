"""Locales that are not UTF-8, with Python's own ways around them turned off."""

import shutil
import subprocess
import sys

import pytest

from tests.portability.job import PRICES, Started, awkward_repository, break_a_rule, scan_and_read, show_and_export

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, Python's file names are always UTF-8")

UNAIDED = {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONWARNDEFAULTENCODING": "1"}


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """Latin-1, and git's messages in German."""
    folder = tmp_path_factory.mktemp("locales")
    if shutil.which("localedef"):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"], capture_output=True)
    if not (folder / "de_DE/LC_CTYPE").exists():
        pytest.skip("needs localedef and the sources of locales")
    return UNAIDED | {"LOCPATH": str(folder), "LC_ALL": "de_DE", "LANGUAGE": "de"}


def test_the_main_job_in_plain_ascii(tmp_path):
    user = Started(awkward_repository(tmp_path), UNAIDED | {"LC_ALL": "C"})
    scan_and_read(user)
    show_and_export(user)
    break_a_rule(user)
    user.kb("hook", "install")
    assert f"{PRICES}:1" in user.run("git", "commit", "--message", "Use Redis", status=1).stderr.decode()


def test_what_is_typed_in_latin_1_is_stored_and_piped_as_utf_8(tmp_path, german):
    user = Started(awkward_repository(tmp_path), german)
    scan_and_read(user)
    user.kb("new", "Größe prüfen".encode("latin-1"), "-m", "Größe")
    listed = user.kb("list")
    assert "Größe prüfen" in listed
    assert "邮件走队列" in listed


def test_a_latin_1_terminal_is_sent_latin_1(approved, german):
    import pexpect

    approved.kb("new", "Größe 缓存", "-m", "Größe")
    environment = Started(approved, german).environment
    assert "Größe ??".encode("latin-1") in pexpect.run(
        f"'{sys.executable}' -m kb list", cwd=approved.path, env=environment
    )


def test_a_german_git_is_still_understood(tmp_path, german, repo):
    (tmp_path / "plain").mkdir()
    done = Started(repo, german).run(sys.executable, "-m", "kb", "-C", tmp_path / "plain", "list", status=2)
    assert b"is not in a git repository" in done.stderr
