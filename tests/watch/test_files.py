"""The watcher follows the working tree, and does nothing while that stays as it is."""

import shutil
import sys
from pathlib import Path

import pytest

from kb.base.repository import Repository
from kb.pipeline.watch.folders import watches_for
from tests.support.samples import POSTGRES, QUEUE

DB = "services/orders/db.py"
CODE = "def total(): ...\n"
LIMIT = """
import errno
from watchdog.observers.api import BaseObserver
def refuse(*arguments, **options):
    raise OSError(errno.ENOSPC, "inotify watch limit reached")
BaseObserver.schedule = refuse
"""


def save(repo, path, text):
    """As an editor does, by renaming a temporary file over it."""
    repo.write({f"{path}.tmp": text})
    (repo.path / f"{path}.tmp").replace(repo.path / path)


def test_one_edit_is_one_update_and_reading_is_no_work(approved, watch, tmp_path):
    trace = tmp_path / "git.trace"
    watcher = watch(approved, environment={"GIT_TRACE": str(trace)})
    save(approved, DB, CODE)
    assert watcher.next("code")["message"] == f"Indexed 1 file of code: {DB}."
    listings = trace.read_text().count("ls-files")
    for path in approved.path.rglob("*"):
        assert path.is_dir() or path.read_bytes() is not None
    approved.write({"notes.log": "no code", ".git/kb/scrap.py": CODE})
    # Once a later change has been dealt with, so has everything before it.
    approved.git("update-ref", "refs/heads/knowledge", "knowledge~")
    watcher.next("records", records=0)
    assert trace.read_text().count("ls-files") == listings > 0
    assert [line["event"] for line in watcher.lines] == ["records", "code", "watching", "code", "records"]


def test_unchanged_content_is_no_update(repo, watch):
    watcher = watch(repo)
    save(repo, DB, repo.read(DB))
    save(repo, "mail.py", CODE)
    assert watcher.next("code")["message"] == "Indexed 1 file of code: mail.py."


def test_folders_are_followed_as_they_come_move_and_are_replaced(repo, watch):
    watcher = watch(repo)
    repo.write({"shop/deep/cart.py": CODE})
    watcher.until_indexed([DB, "shop/deep/cart.py"])
    (repo.path / "shop").rename(repo.path / "store")
    watcher.until_indexed([DB, "store/deep/cart.py"])
    shutil.rmtree(repo.path / "store")
    repo.write({"store/deep/till.py": CODE})
    watcher.until_indexed([DB, "store/deep/till.py"])
    repo.write({"store/deep/bag.py": CODE, DB: None})
    watcher.until_indexed(["store/deep/bag.py", "store/deep/till.py"])


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude"])
def test_a_change_of_what_is_ignored_is_followed(repo, watch, rules):
    repo.write({rules: "out/\n", "out/deep/a.py": CODE})
    watcher = watch(repo)
    watcher.until_indexed([DB])
    repo.write({rules: ""})
    watcher.until_indexed([DB, "out/deep/a.py"])
    repo.write({"out/deep/b.py": CODE})
    watcher.until_indexed([DB, "out/deep/a.py", "out/deep/b.py"])
    repo.write({rules: "out/\n"})
    watcher.until_indexed([DB])


def test_the_watches_cover_just_the_folders_whose_files_count(repo):
    repo.commit({".gitignore": "out/\n*.log\n:odd*/\n", "web/src/a.js": ""})
    repo.write(dict.fromkeys(["web/out/x/a.js", "logs/a.log", "vendor/a.go", ":odd [1]/a.py", "kept/out/a.py"], ""))
    repo.git("add", "--force", "kept/out/a.py")
    repo.git("worktree", "add", "--quiet", "agents/one")
    (repo.path / "link").symlink_to("web")
    watches = watches_for(Repository(repo.path))
    assert {f"{folder.relative_to(repo.path)}{'/**' * recursive}" for folder, recursive in watches} == {
        *(".", "web", "agents", "web/src/**", "logs/**", "kept/**", "docs/**", "services/**"),
        *(".git", ".git/refs/**", ".git/info/**"),
    }


def with_dependencies(repo):
    repo.commit({".gitignore": "deps/\n"})
    for number in range(2000):
        (repo.path / f"services/deps/{number % 40}/{number}").mkdir(parents=True)
    return repo


@pytest.mark.skipif(sys.platform != "linux", reason="it counts the watches of inotify")
def test_an_ignored_folder_takes_no_watches(repo, watch):
    watcher = watch(with_dependencies(repo))
    files = Path(f"/proc/{watcher.process.pid}/fdinfo").iterdir()
    assert 0 < sum(file.read_text().count("inotify wd:") for file in files) < 30


def test_at_the_limit_of_watches_it_polls_and_says_so_once(approved, watch):
    watcher = watch(with_dependencies(approved), prelude=LIMIT)
    approved.write({"shop/cart.py": CODE})
    approved.kb("dismiss", "ADR-3")
    watcher.until_indexed([DB, "shop/cart.py"])
    watcher.next("records", records=2)
    (notice,) = watcher.said("polling")
    assert "limit reached" in notice
    assert watcher.stop() == (0, "")


def test_a_record_saved_by_renaming_stays_and_a_switch_of_branch_proposes_nothing(approved, watch):
    many = [f"shop/{number % 10}/part_{number}.py" for number in range(300)]
    approved.git("switch", "--quiet", "--create", "feature")
    approved.commit({**dict.fromkeys(many, CODE), POSTGRES: None, QUEUE: None})
    approved.git("switch", "--quiet", "main")
    file = approved.record(QUEUE)["file"]
    watcher = watch(approved, "--scan")
    save(approved.knowledge, file, approved.knowledge.read(file).replace("a worker", "a courier"))
    watcher.next("records", records=3, commit=approved.knowledge.commit({}))
    approved.git("switch", "--quiet", "feature")
    watcher.until_indexed([DB, *many])
    assert watcher.stop() == (0, "")
    assert (approved.pending(), len(approved.records()), len(watcher.said("scan"))) == ({}, 3, 1)
    assert approved.search("--lexical", "courier") == [QUEUE]
