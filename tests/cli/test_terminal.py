"""Review and editing, driven through a real terminal."""

import os
import re
import sys
from pathlib import Path

import pexpect
import pytest

from tests.support.repos import KB
from tests.support.samples import MONGO, POSTGRES, QUEUE

PROMPT = "uit"


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes git's editor one that replaces text, with the next pair each time that it is opened."""

    def install(*replacements):
        script = tmp_path / "editor.py"
        script.write_text(
            "import pathlib, sys\n"
            "count, file = pathlib.Path(__file__ + '.count'), pathlib.Path(sys.argv[1])\n"
            "count.open('a').write('x')\n"
            f"file.write_text(file.read_text().replace(*{replacements!r}[len(count.read_text()) - 1]))\n"
        )
        monkeypatch.setenv("GIT_EDITOR", f"{sys.executable} {script}")

    return install


def start(repo, *arguments, columns=140):
    return pexpect.spawn(
        KB[0],
        [*KB[1:], *arguments],
        cwd=repo.path,
        env=os.environ,
        encoding="utf-8",
        dimensions=(50, columns),
        timeout=60,
    )


def answer(terminal, key):
    """Returns the screen that asked."""
    terminal.expect(PROMPT)
    screen = terminal.before
    terminal.waitnoecho()
    terminal.send(key)
    return re.sub(r"\x1b\[[\d;]*m", "", screen)


def test_review_shows_each_source_beside_its_record_and_stores_each_answer(scanned, editor):
    editor(("title: Use PostgreSQL for orders", "title: Orders live in PostgreSQL"))
    terminal = start(scanned, "review")
    assert re.search(r"│ title: Keep orders.*│ # 1\. Keep orders in MongoDB", answer(terminal, "s"))
    answer(terminal, "e")
    assert "title: Orders live in PostgreSQL" in answer(terminal, "a")
    answer(terminal, "d")
    terminal.expect("Why")
    terminal.sendline("never shipped")
    terminal.expect("Approved 1, dismissed 1, left 1 pending")
    assert scanned.rescan() == {MONGO: "new"}
    assert scanned.records()[POSTGRES]["title"] == "Orders live in PostgreSQL"
    assert scanned.json("list", "--dismissed")["results"][0]["reason"] == "never shipped"


def test_an_update_is_shown_as_a_diff_and_what_changed_meanwhile_is_not_approved(approved):
    approved.replace(QUEUE, "Accepted", "Deprecated")
    approved.kb("scan")
    terminal = start(approved, "review", columns=80)
    terminal.expect(r"\+status: deprecated")
    approved.replace(QUEUE, "Deprecated", "Rejected")
    approved.kb("scan")
    answer(terminal, "a")
    terminal.expect("changed while you were reading it")
    answer(terminal, "q")
    terminal.expect(pexpect.EOF)
    assert approved.records()[QUEUE]["status"] == "accepted"


def test_an_invalid_edit_can_be_mended(approved, editor):
    editor(("status: accepted", "status: maybe"), ("status: maybe", "status: proposed"))
    terminal = start(approved, "edit", "ADR-3")
    terminal.expect("Edit it again")
    terminal.sendline("y")
    terminal.expect("Edited")
    assert approved.json("show", "ADR-3")["edited"] == ["status"]


def test_an_abandoned_edit_is_not_thrown_away(approved, editor, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    editor(("status: accepted", "status: a long thought"))
    terminal = start(approved, "edit", "ADR-3")
    terminal.expect("Edit it again")
    terminal.sendline("n")
    terminal.expect(r"Your version is in (\S+\.md)")
    assert "a long thought" in Path(terminal.match[1]).read_text()


def test_new_opens_the_editor(approved, editor):
    editor(("What was decided?", "We review on Fridays."))
    start(approved, "new", "When we review").expect("Recorded")
    assert "We review on Fridays." in approved.record_text("When we review")


def test_new_keeps_no_prompt_that_was_left_unanswered(approved, editor):
    editor(("What was decided?", "We review on Fridays."))
    start(approved, "new", "When we review").expect("Recorded")
    assert approved.record_text("When we review").endswith("We review on Fridays.\n")


def test_the_editor_is_a_shell_command_as_it_is_for_git(approved, monkeypatch):
    monkeypatch.setenv("GIT_EDITOR", 'wanted=proposed; sed -i.old "s/^status: .*/status: $wanted/"')
    monkeypatch.setenv("TMPDIR", str(approved.path.parent))
    start(approved, "edit", "ADR-3").expect("Edited")
    assert approved.json("show", "ADR-3")["status"] == "proposed"


def test_review_outlives_an_editor_that_fails_and_says_where_the_text_is(scanned, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("GIT_EDITOR", """sh -c 'echo a long thought >> "$0"; exit 3'""")
    terminal = start(scanned, "review")
    answer(terminal, "e")
    terminal.expect(r"Your version is in (\S+\.md)")
    assert "a long thought" in Path(terminal.match[1]).read_text()
    answer(terminal, "a")
    answer(terminal, "q")
    terminal.expect("Approved 1,")


def test_an_editor_that_is_missing_leaves_no_draft(approved, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("GIT_EDITOR", "no-such-editor")
    terminal = start(approved, "edit", "ADR-3")
    terminal.expect(pexpect.EOF)
    assert "git config core.editor" in terminal.before
    assert not list(tmp_path.glob("kb-record-*"))


def test_an_interrupted_edit_says_where_the_text_is(approved, editor, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    editor(("status: accepted", "status: a long thought"))
    terminal = start(approved, "edit", "ADR-3")
    terminal.expect(r"Edit it again\? \[Y/n\]: ")
    terminal.sendeof()
    terminal.expect(r"Your version is in (\S+\.md)")
    assert "a long thought" in Path(terminal.match[1]).read_text()


def test_an_interrupted_review_says_what_was_stored(scanned):
    terminal = start(scanned, "review")
    answer(terminal, "a")
    answer(terminal, "\x03")
    terminal.expect("Approved 1, dismissed 0, left 2 pending")
    assert terminal.wait() == 130
