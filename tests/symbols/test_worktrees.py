"""A new worktree starts from the closest index there is, and ends with what a full build gives."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from kb.base.repository import Repository
from kb.index.symbols import open_symbols
from kb.index.symbols.database import database_path
from kb.index.symbols.workers import WORTH_SPREADING
from tests.support.repos import Repo
from tests.symbols.reading import everything

SHOP = {
    "lib.py": "class A:\n def put(self): ...\nclass B:\n def put(self): ...",
    "make.py": "from lib import A, B\nstore = A",
    "use.py": "from make import store\nstore().put()",
    "old.py": "def gone(): ...",
    "tsconfig.json": '{"compilerOptions": {"baseUrl": "x"}}',
    "use.ts": "import { f } from 'lib'; f()",
    **dict.fromkeys(["x/lib.ts", "y/lib.ts"], "export function f() {}"),
}


@pytest.fixture
def main(code):
    code.commit(SHOP)
    assert parsed(code) == set(SHOP)
    return code


def worktree(repo, name, *start):
    repo.git("worktree", "add", "--quiet", "-b", name, f"../{name}", *start)
    return Repo(repo.path.parent / name)


def parsed(repo):
    """Updates the index, and gives the files that it parsed for that."""
    paths = set()

    def progress(items, label):
        paths.update(path for path, _ in items if label == "Reading code")
        return items

    with open_symbols(Repository(repo.path), progress) as index:
        index.files()
    return paths


def database_of(repo):
    repository = Repository(repo.path)
    return database_path(repository.cache_dir, repository.top)


def equals_a_full_build(repo):
    return everything(Repository(repo.path)) == everything(Repository(repo.path), rebuild=True)


def test_only_what_differs_is_parsed_and_the_result_is_that_of_a_full_build(main):
    main.write({"lib.py": SHOP["lib.py"] + "\ndef uncommitted(): ...", "untracked.py": "def draft(): ..."})
    before = everything(Repository(main.path))
    agent = worktree(main, "agent")
    agent.commit({"make.py": "from lib import A, B\nstore = B", "old.py": None})
    agent.write({"new.py": "import use", "tsconfig.json": SHOP["tsconfig.json"].replace('"x"', '"y"')})
    assert parsed(agent) == {"lib.py", "make.py", "new.py", "tsconfig.json"}
    with closing(sqlite3.connect(database_of(agent))) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    assert equals_a_full_build(agent)
    assert everything(Repository(main.path)) == before


def test_the_closest_index_is_chosen_over_the_newest(main):
    feature = worktree(main, "feature")
    feature.commit({"old.py": "def changed(): ...", "new.py": ""})
    parsed(feature)
    assert parsed(worktree(main, "from-main", "main")) == set()
    assert parsed(worktree(main, "from-feature", "feature")) == set()


def test_an_index_is_copied_while_its_owner_writes(main):
    with closing(sqlite3.connect(database_of(main), isolation_level=None)) as database:
        database.executescript("BEGIN IMMEDIATE; DELETE FROM symbols")
        agent = worktree(main, "agent")
        assert parsed(agent) == set()
    assert equals_a_full_build(agent)


def test_a_worktree_that_is_gone_serves_once_more_and_is_cleared_away(code):
    code.commit(SHOP)
    parsed(first := worktree(code, "first"))
    code.git("worktree", "remove", str(first.path))
    second = worktree(code, "second")
    assert parsed(second) == set()
    cache = code.path / ".git/kb"
    assert {file.stem for file in cache.glob("symbols/*")} == {database_of(second).stem}
    parsed(code)
    assert database_of(second).exists()
    code.git("worktree", "remove", str(second.path))
    code.kb("index", "--only", "symbols")
    assert {file.stem for file in cache.glob("symbols/*")} == {database_of(code).stem}
    assert len(list(cache.glob("worktrees/*"))) == 1


@pytest.mark.parametrize("statement", [None, "DROP TABLE links", "UPDATE outlines SET bindings = x'c1'"])
def test_damage_is_not_inherited(main, statement):
    if statement:
        with closing(sqlite3.connect(database_of(main), isolation_level=None)) as database:
            database.execute(statement)
    else:
        database_of(main).write_bytes(b"not a database" * 99)
    agent = worktree(main, "agent")
    agent.write({"make.py": "from lib import A, B\nstore = B"})
    assert parsed(agent) == set(SHOP)
    assert equals_a_full_build(agent)


def test_spawned_workers_import_nothing_from_the_repository(code):
    trap = "open('imported', 'w')\n"
    code.write({"signal.py": trap, "random.py": trap} | {f"a{number}.py": "" for number in range(WORTH_SPREADING)})
    # As in a server, a second thread rules out forking.
    script = """
import sys
sys.path.remove("")
import threading
from kb.__main__ import main
threading.Thread(target=threading.Event().wait, daemon=True).start()
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "calls"], cwd=code.path, capture_output=True)
    assert (done.returncode, (code.path / "imported").exists()) == (0, False)
