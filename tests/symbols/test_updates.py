"""The index follows the working tree, and an update gives what a full build gives."""

import itertools
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.base.repository import Repository
from kb.index.symbols import worktree
from kb.index.symbols.workers import WORTH_SPREADING
from tests.support.repos import Repo
from tests.symbols.reading import calls, everything

PAIR = {"lib.py": "def total(): ...\n", "use.py": "from lib import total\ntotal()\n"}
EDGE = {"use.py: -> lib.py:total"}

PYTHON = [
    "from {module} import *",
    "from {module} import {a} as {b}",
    "import {module} as {a}",
    "def {a}(x): return {b}(x)",
    "def {a}(x): x.{b}()",
    "class {a}({b}):\n  def {b}(self): self.{a}()",
    "class {a}:\n  def __init__(self): self.{b} = {b}()",
    "{a} = {b}()",
    "{a} = {b}",
    "{a}({b}).{b}()",
    "{a}.{b}()",
    "def broken(:",
]
TYPESCRIPT = [
    "export * from './{module}'",
    "import {{ {a} as {b} }} from './{module}'",
    "export class {a} extends {b} {{ {b}() {{ this.{a}() }} }}",
    "export function {a}(): {b} {{ {b}() }}",
    "{a}().{b}()",
]


def _files(paths, templates):
    names = st.sampled_from("fg")
    line = st.builds(str.format, st.sampled_from(templates), module=st.sampled_from("ab"), a=names, b=names)
    return st.tuples(st.sampled_from(paths), st.none() | st.lists(line, min_size=3, max_size=6).map("\n".join))


EDITS = _files(["a.py", "b.py", "c.py", "a/__init__.py", "a/f.py"], PYTHON) | _files(
    ["a.ts", "b.ts", "b/index.ts"], TYPESCRIPT
)

CONFIGS = [
    '{"extends": "./tsconfig.base"}',
    '{"compilerOptions": {"baseUrl": "x"}}',
    '{"compilerOptions": {"paths": {"lib": ["x/lib", "y/lib"]}}}',
    '{"compilerOptions": {"paths": {"lib": ["y/lib", "x/lib"]}}}',
    '{"compilerOptions": {"paths": {"*": ["y/*"]}}}',
    "{",
]
MANIFESTS = {
    "tsconfig.json": CONFIGS,
    "tsconfig.base.json": CONFIGS,
    "x/package.json": ['{"name": "lib", "main": "lib.js"}', '{"name": "lib"}'],
    "x/go.mod": ["module a.dev/lib", "module other"],
    "y/go.mod": ["module a.dev/lib", "module other"],
    "x/Cargo.toml": ['lib = {name = "shared", path = "lib.rs"}', 'package.name = "shared"'],
}
MANIFEST_EDITS = st.sampled_from([(path, text) for path, texts in MANIFESTS.items() for text in (*texts, None)])
IMPORTERS = {
    "use.ts": "import { f } from 'lib'; f()",
    "use.go": 'package main\nimport "a.dev/lib"\nfunc main() { lib.F() }\n',
    "use.rs": "use shared::f; fn main() { f(); }",
    **dict.fromkeys(["x/lib.ts", "y/lib.ts"], "export function f() {}"),
    **dict.fromkeys(["x/lib.go", "y/lib.go"], "package lib\nfunc F() {}\n"),
    "x/lib.rs": "pub fn f() {}",
}


def test_an_update_equals_a_full_build(tmp_path):
    numbers = itertools.count()

    @settings(max_examples=30)
    @given(st.lists(EDITS, min_size=6, max_size=10), st.lists(EDITS, min_size=3, max_size=6))
    def check(start, edits):
        repo = Repo.create(tmp_path / str(next(numbers)))
        repository = Repository(repo.path)
        repo.write({path: source for path, source in start if source})
        everything(repository)
        for path, source in edits:
            repo.write({path: source if (repo.path / path).exists() else source or ""})
            assert everything(repository) == everything(repository, rebuild=True)

    check()


def test_an_update_equals_a_full_build_as_manifests_change(code):
    code.write(IMPORTERS)
    repository, outcomes = Repository(code.path), set()

    @settings(max_examples=15)
    @given(st.lists(MANIFEST_EDITS, min_size=4, max_size=8))
    def check(edits):
        for path, text in edits:
            code.write({path: text if (code.path / path).exists() else text or ""})
            updated = everything(repository)
            assert updated == everything(repository, rebuild=True)
            outcomes.add(str(updated[2]))

    check()
    assert len(outcomes) > 3


def test_a_change_in_one_file_reaches_the_links_of_others(code):
    chain = {"use.py": "from make import store\nstore().put()", "make.py": "from lib import A, B\nstore = A"}
    assert calls(code, chain) == set()
    library = "class A:\n def put(self): ...\nclass B:\n def put(self): ..."
    assert calls(code, {"lib.py": library}) == {"use.py: -> lib.py:A.put"}
    assert calls(code, {"make.py": "from lib import A, B\nstore = B"}) == {"use.py: -> lib.py:B.put"}
    code.write({"lib.py": None})
    assert calls(code, {}) == set()


def test_a_change_of_the_same_size_is_seen_in_a_file_that_had_settled(code, monkeypatch):
    assert calls(code, PAIR) == EDGE
    monkeypatch.setattr(worktree, "_TICK_NANOSECONDS", 0)
    assert calls(code, {}) == EDGE
    assert calls(code, {"lib.py": PAIR["lib.py"].replace("total", "other")}) == set()


def test_each_worktree_has_its_own_index(code):
    code.commit(PAIR)
    code.git("worktree", "add", "--quiet", "../other")
    assert calls(Repo(code.path.parent / "other"), {"use.py": ""}) == set()
    assert calls(code, {}) == EDGE
    assert len(list((code.path / ".git/kb/symbols").glob("*.sqlite"))) == 2


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: b"not a database" * 99, lambda data: data[:4096] + b"\xff" * (len(data) - 4096)],
)
def test_a_damaged_index_is_built_again(code, damage):
    calls(code, PAIR)
    (file,) = (code.path / ".git/kb/symbols").glob("*.sqlite")
    file.write_bytes(damage(file.read_bytes()))
    assert calls(code, {}) == EDGE


def test_several_processes_build_and_mend_one_index(code):
    code.write({f"use{number}.py": PAIR["use.py"] for number in range(WORTH_SPREADING)} | PAIR)
    for _ in ("build", "mend"):
        processes = [code.spawn("calls") for _ in range(3)]
        for out, err in [process.communicate() for process in processes]:
            assert (out.count("-> total"), err) == (WORTH_SPREADING + 1, "")
        (file,) = (code.path / ".git/kb/symbols").glob("*.sqlite")
        file.write_bytes(b"not a database" * 99)


def test_a_current_index_answers_without_loading_a_parser(code):
    calls(code, PAIR)
    script = "import sys; from kb.cli.main import run; run(['callers', 'total']); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", script], cwd=code.path, text=True)
    assert "use.py:2" in out
    assert not {"pygit2", "yaml", "rich", "tree_sitter", "filelock"} & set(out.split())
