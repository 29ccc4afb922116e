"""What cannot be read is named, and the rest goes on."""

import os
import sys

import pytest

from kb.base.limits import MAX_CODE_BYTES
from kb.records.types import Problem
from kb.sources.code import grammars
from tests.support.repos import Repo
from tests.symbols.reading import calls, indexed

GOOD = "def total(): ...\ntotal()\n"


def reported(repo):
    result = repo.json("calls")
    return {edge["from"]["path"] for edge in result["edges"]}, [str(Problem(**one)) for one in result["problems"]]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\0\1\2\0\0\0\xff", "binary"),
        ("function f(){};f();" * 500, "minified"),
        ("f()\n" * (MAX_CODE_BYTES // 4 + 1), "larger than 2 MiB"),
    ],
    ids=["binary", "minified", "huge"],
)
def test_a_file_that_is_no_source_is_named(code, content, problem):
    code.write({"good.py": GOOD, "bad.js": content})
    paths, (message,) = reported(code)
    assert paths == {"good.py"}
    assert message.startswith("bad.js:1: ") and problem in message


def test_the_code_around_a_syntax_error_is_read(code):
    code.write({"half.py": GOOD + "def broken(:\n"})
    paths, (message,) = reported(code)
    assert paths == {"half.py"}
    assert message.startswith("half.py:3: a syntax error")


def test_links_are_not_followed(code, tmp_path):
    code.commit({"folder/inner.py": GOOD})
    (code.path / "folder").rename(tmp_path / "outside")
    (code.path / "folder").symlink_to(tmp_path / "outside")
    (code.path / "link.py").symlink_to(tmp_path / "outside/inner.py")
    assert reported(code) == (set(), ["folder/inner.py:1: links are not followed", "link.py:1: links are not followed"])


def test_submodules_and_nested_repositories_are_named(code):
    nested = Repo.create(code.path / "nested")
    nested.commit({"inner.py": GOOD})
    code.git("update-index", "--add", "--cacheinfo", f"160000,{nested.git('rev-parse', 'HEAD')},libs/chart.js")
    code.write({"good.py": GOOD})
    paths, problems = reported(code)
    assert paths == {"good.py"}
    assert [problem.partition(" or ")[0] for problem in problems] == [
        "libs/chart.js:1: a submodule",
        "nested:1: a submodule",
    ]


def test_many_syntax_errors_are_one_warning_that_hides_no_other(code):
    code.write({f"part{number:02}.c": "int broken( {" for number in range(15)} | {"z.c": b"\0\1\2\0\0\0\xff"})
    binary, summary = code.kb("index", "--only", "symbols").err.splitlines()
    assert binary.startswith("warning: z.c:1: ")
    assert "15 files were read only in part" in summary and "part00.c:1" in summary and "macros" in summary
    assert len(code.json("index", "--only", "symbols")["problems"]) == 16


@pytest.mark.parametrize(("name", "content"), [("tsconfig.json", "{\n/* \n */ nonsense"), ("Cargo.toml", "[[")])
def test_a_malformed_manifest_is_named(code, name, content):
    code.write({"good.py": GOOD, name: content})
    paths, (message,) = reported(code)
    assert paths == {"good.py"}
    assert message.startswith(f"{name}:") and "malformed" in message


def test_ignored_vendored_and_generated_files_are_left_out(code):
    others = dict.fromkeys(["ignored.py", "vendor/lib.py", "api_pb2.py"], GOOD)
    code.write(others | {".gitignore": "ignored.py", "made.py": f"# @generated\n{GOOD}", "good.py": GOOD})
    assert reported(code) == ({"good.py"}, [])


def test_other_encodings_are_read(code):
    code.write({"wide.py": GOOD.encode("utf-16"), "old.py": f"# café\r\n{GOOD}".encode("cp1252")})
    assert reported(code) == ({"wide.py", "old.py"}, [])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_reported(code):
    code.write({os.fsdecode(b"caf\xe9.py"): GOOD, "good.py": GOOD})
    assert reported(code) == reported(code) == ({"good.py"}, ["caf\\udce9.py:1: the file's name is not UTF-8"])


def test_depth_is_no_trouble(code):
    aliases = "".join(f"v{number + 1} = v{number}\n" for number in range(2000))
    classes = "".join(f"class C{number + 1}(C{number}): ...\n" for number in range(2000))
    source = (
        f"{GOOD}{aliases}{classes}v2000(), C2000().run()\n(total" + "\n.f()" * 2000 + ")\n" + "[\n" * 999 + "]" * 999
    )
    assert calls(code, {"deep.py": source}) == {"deep.py: -> deep.py:total"}


def test_a_missing_parser_is_named_and_not_held_against_the_file(code, monkeypatch):
    code.write({"good.py": GOOD, "app.js": "function f() {}\nf()"})
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "tree_sitter_javascript", None)
        grammars.load_language.cache_clear()
        paths, (message,) = reported(code)
    assert paths == {"good.py"}
    assert "the parser for javascript is not installed" in message
    assert reported(code) == ({"good.py", "app.js"}, [])


def test_names_that_differ_in_case_or_folder_stay_apart(code):
    files = {"api/config.py": "def load(): ...\ndef Load(): ...", "web/config.ts": "function load() {}"}
    with indexed(code, files) as index:
        assert [symbol[:2] for symbol in index.find("load")] == [("api/config.py", "load"), ("web/config.ts", "load")]
        assert [symbol.line for symbol in index.find("Load")] == [2]


def test_a_bare_repository_has_no_code(tmp_path):
    assert "no working tree" in Repo.create(tmp_path / "bare", "--bare").kb("calls", status=2).err


def test_a_table_that_is_made_from_its_own_items_is_followed_to_an_end(code):
    source = "def save(): ...\nrows = {a: save, b: rows[i], c: rows[j], d: rows[k]}\nrows[i]()\n"
    with indexed(code, {"a.py": source}) as index:
        assert [edge.target.name for edge in index.calls()] == ["save"]
