"""A rule that could not run is never a pass."""

import sys

import pytest

from kb.sources.code.grammars import load_language
from tests.support.repos import Repo
from tests.support.ruled import DB
from tests.support.samples import POSTGRES


def reasons(repo, *options):
    result = repo.check(*options, violations=[])
    assert "not checked" in repo.kb("check", *options, "--strict", status=2).err
    return [one["reason"] for one in result["not_checked"]]


def test_a_renamed_folder_and_a_missing_parser_are_reported_with_the_files_examined(ruled, monkeypatch):
    ruled.commit({"tools/a.go": "package a\n", "web/a.py": "import os\n"})
    ruled.forbid("pattern", "Mongo", within="services/orders/**")
    ruled.forbid("import", "unsafe", within="tools/")
    ruled.forbid("import", "pickle", within="web/")
    ruled.git("mv", "services/orders", "services/sales")
    load_language.cache_clear()
    monkeypatch.setitem(sys.modules, "tree_sitter_go", None)
    gone, parser = reasons(ruled, "--all")
    assert (gone, "parser for go is not installed" in parser) == ("no file matches services/orders/**", True)
    assert [rule["examined"] for rule in ruled.json("check", "--all")["rules"]] == [0, 0, 1]
    assert reasons(ruled, "--staged") == [gone]


def test_a_violation_outranks_what_was_not_checked(ruled):
    ruled.forbid("pattern", "Mongo", within="nowhere/")
    ruled.forbid("import", "pymongo")
    ruled.stage({DB: "import pymongo\n"})
    assert "not checked" in ruled.kb("check", "--strict", status=1).err


@pytest.mark.parametrize(
    ("kind", "files", "reason"),
    [
        ("import", {"a/x.scala": "import pymongo"}, "can read no file"),
        ("import", {"a/x.py": "from pymongo import (\n"}, "a/x.py:1: a syntax error"),
        ("dependency", {"a/package.json": '{"dependencies": {"pymongo"'}, "a/package.json:1"),
        ("pattern", {"a/x.txt": "x" * 17_000_000}, "larger than 16 MiB"),
    ],
    ids=["language", "syntax", "manifest", "size"],
)
def test_files_that_cannot_be_read(ruled, kind, files, reason):
    ruled.forbid(kind, "pymongo", within="a/")
    ruled.stage(files)
    assert reason in reasons(ruled)[0]


def test_a_clone_without_the_branch_says_so(repo):
    assert "no `knowledge` branch" in repo.kb("check").err
    repo.kb("check", "--strict", status=2)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("forbid_imports: pymongo", "write `forbid_import`"),
        ("{forbid_import: pymongo, exceptions: [a]}", "write `except`"),
        ("hint: No.", "a rule needs one of"),
        ("forbid_pattern: '(?<!a)b'", "no look-around"),
        ("forbid_pattern: 'a*'", "empty line"),
        ("forbid_pattern: '\\pL{900}'", "too large"),
        ("forbid_import: a, b", "as a list"),
        ("forbid_edge: a to b", "SOURCE -> TARGET"),
        ("forbid_import: {a: b}", "the rules in decisions/"),
    ],
)
def test_a_rule_that_is_written_wrongly(ruled, rule, reason):
    ruled.edit_record(POSTGRES, "sources:", f"rules:\n  - {rule}\nsources:")
    assert reason in reasons(ruled)[0]
    assert "decisions/use-postgresql" in ruled.kb("validate", status=1).out


def test_an_expression_that_would_backtrack_for_ever_is_just_matched(ruled):
    ruled.forbid("pattern", "^(a+)+$", within="*a*a*a*a*a*a*a*a*a*a*a*a*b")
    ruled.stage({"a" * 200: "", "a" * 20 + "b": "a" * 5000 + "!\naaa\n"})
    ruled.check(violations=["a" * 20 + "b:2"])


def test_an_expression_that_is_slow_even_so_is_given_up(ruled, monkeypatch):
    monkeypatch.setattr("kb.check.kinds.patterns._SPARE_SECONDS", 0.0)
    monkeypatch.setattr("kb.check.kinds.patterns._SLOWEST_BYTES_PER_SECOND", float("inf"))
    ruled.forbid("pattern", "[01]*1[01]{500}x", within="a.txt")
    ruled.stage({"a.txt": f"{3**100_000:b}"})
    assert "takes too long" in reasons(ruled)[0]


def test_in_the_knowledge_checkout_the_staged_records_are_checked(ruled):
    knowledge, file = Repo(ruled.knowledge.path), ruled.record(POSTGRES)["file"]
    good = knowledge.read(file)
    knowledge.write({file: good.replace("status: accepted", "status: agreed")})
    knowledge.kb("check", "--staged")
    knowledge.git("add", "--all")
    knowledge.write({file: good})
    assert f"{file}:6: `status` is 'agreed'" in knowledge.kb("check", "--staged", status=1).out


def test_a_branch_off_the_knowledge_is_checked_as_records_in_any_checkout(ruled):
    file = ruled.record(POSTGRES)["file"]
    ruled.git("switch", "--quiet", "--create", "mend", "knowledge")
    ruled.stage({file: "no header"})
    assert file in ruled.kb("check", status=1).out


def test_status_says_whether_the_hook_would_run(ruled):
    assert ruled.json("status")["hook"]["active"] is False
    ruled.kb("hook", "install")
    assert ruled.json("status")["hook"]["active"] is True


def test_an_edge_rule_names_code_on_the_disk_that_it_cannot_read(ruled):
    ruled.forbid("edge", "mongodb")
    ruled.write({"services/orders/huge.py": b"#" * (17 << 20), "film.mp4": b"\0" * (17 << 20)})
    (reason,) = reasons(ruled, "--all")
    assert ("huge.py: the file is larger" in reason, "film.mp4" in reason) == (True, False)
