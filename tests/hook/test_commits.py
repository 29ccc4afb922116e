"""The hook judges exactly what git is about to commit."""

from tests.hook.hooks import FORBIDS, HARMLESS, VIOLATION, Hooked
from tests.support.ruled import DB
from tests.support.samples import POSTGRES


def test_a_violation_is_stopped_with_its_reason_and_all_else_passes_in_silence(hooked):
    printed = hooked.blocks(VIOLATION)
    assert f"{DB}:1" in printed
    assert printed.count(FORBIDS) == 1
    assert hooked.passes(HARMLESS) == ""
    assert hooked.passes(VIOLATION, "--no-verify") == ""


def test_commit_all(hooked):
    hooked.write(VIOLATION)
    assert FORBIDS in hooked.blocks({}, "--all")


def test_amend(hooked):
    hooked.passes(HARMLESS)
    assert FORBIDS in hooked.blocks(VIOLATION, "--amend")
    hooked.passes({DB: "import psycopg\n"}, "--amend")


def test_only_the_staged_part_of_a_file_counts(hooked):
    hooked.stage({DB: "import psycopg\n"})
    hooked.write(VIOLATION)
    hooked.passes({})
    hooked.stage(VIOLATION)
    hooked.write({DB: "import sqlite3\n"})
    assert FORBIDS in hooked.blocks({})


def test_commit_of_named_paths(hooked):
    hooked.passes(VIOLATION | HARMLESS, "notes.txt")
    hooked.git("reset", "--quiet")
    assert FORBIDS in hooked.blocks({}, DB)


def test_a_merge_answers_only_for_what_neither_side_had(hooked):
    hooked.git("switch", "--quiet", "--create", "side")
    hooked.passes(VIOLATION, "--no-verify")
    hooked.git("switch", "--quiet", "main")
    hooked.passes(HARMLESS)
    hooked.git("merge", "--no-commit", "side")
    assert "new.py:1" in hooked.blocks({"new.py": "import pymongo\n"})
    hooked.git("merge", "--no-commit", "side")
    hooked.passes({})


def test_in_a_linked_worktree_it_changes_no_index_file_or_setting(hooked, tmp_path):
    hooked.git("worktree", "add", "--quiet", str(tmp_path / "linked"))
    linked = Hooked(tmp_path / "linked")
    checkouts = (hooked, hooked.knowledge, linked)
    questions = (("ls-files", "--stage"), ("status", "--porcelain"), ("config", "--list"), ("for-each-ref",))
    linked.write(VIOLATION)
    before = [one.git(*question) for one in checkouts for question in questions]
    printed, status = linked.run("git", "commit", "--all", "--message", "Try")
    assert status == 1
    assert FORBIDS in printed
    assert [one.git(*question) for one in checkouts for question in questions] == before
    linked.write({DB: "import psycopg\n"})
    linked.passes({}, "--all")
    assert linked.hook("status")["active"]


def test_in_the_knowledge_it_validates_the_records(hooked):
    knowledge, file, text = Hooked(hooked.knowledge.path), hooked.record(POSTGRES)["file"], hooked.record_text(POSTGRES)
    assert file in knowledge.blocks({file: text.replace("status: accepted", "status: [")})
    knowledge.passes({file: f"{text}\nWe do not import pymongo.\n"})
