"""The index catches up by itself, survives damage, and lets readers pass while a writer works."""

import random
import signal
import subprocess
import sys

import pytest
from filelock import FileLock

from kb.base.files import replace_file
from tests.support.samples import CACHE, CACHE_TEXT, MONGO, POSTGRES, QUEUE

KILLED_IN_MID_WRITE = """
import os, signal, sys
from kb.base.repository import Repository
from kb.index.indexing import update
from kb.index.scope import REVIEWED

def die_after_one(items, label):
    yield next(iter(items))
    os.kill(os.getpid(), signal.SIGKILL)

update(Repository(sys.argv[1]), REVIEWED, die_after_one)
"""


def cache_files(repo):
    return [path for path in (repo.path / ".git" / "kb").rglob("*") if path.is_file() and path.stat().st_size]


def test_a_search_catches_up_with_added_and_removed_records(approved):
    assert approved.search("prices shoppers") == [QUEUE]
    approved.commit({CACHE: CACHE_TEXT, QUEUE: None})
    approved.kb("scan")
    assert set(approved.search("--pending", "prices shoppers")) == {CACHE, QUEUE}
    approved.kb("approve", "--all")
    assert approved.json("status")["caches"]["lexical"] == {"state": "behind", "behind": 1}
    assert approved.search("prices shoppers") == approved.search("--pending", "prices shoppers") == [CACHE]
    assert approved.json("status")["caches"]["lexical"]["state"] == "fresh"


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: random.Random(1).randbytes(len(data))],
)
def test_each_damaged_cache_file_is_rebuilt(approved, damage):
    expected = approved.search("orders"), approved.records()
    for position in range(len(cache_files(approved))):
        files = sorted(cache_files(approved), key=lambda path: (path.suffix, path.name))
        file = files[position % len(files)]
        replace_file(file, damage(file.read_bytes()))
        assert (approved.search("orders"), approved.records()) == expected, file


def test_a_reader_of_a_current_index_takes_no_lock(approved):
    approved.search("orders")
    (lock,) = (approved.path / ".git" / "kb").glob("lexical-*/reviewed.lock")
    with FileLock(lock), FileLock(approved.path / ".git" / "kb.lock"):
        assert "PostgreSQL" in approved.spawn("search", "orders").communicate(timeout=60)[0]


def test_after_a_writer_is_killed_several_readers_find_the_new_record(approved):
    approved.search("orders")
    approved.commit({CACHE: CACHE_TEXT})
    approved.settle()
    assert subprocess.run([sys.executable, "-c", KILLED_IN_MID_WRITE, approved.path]).returncode == -signal.SIGKILL
    readers = [approved.spawn("search", "--lexical", "prices") for _ in range(3)]
    for out, err in (reader.communicate() for reader in readers):
        assert (out.count("Cache prices"), err) == (1, "")


def test_a_rebuild_gives_the_same_answers(approved):
    approved.kb("index", "--only", "lexical", "--rebuild")
    assert approved.search("orders") == [POSTGRES, MONGO]


def test_a_search_of_a_current_index_loads_no_heavy_library(approved):
    approved.search("orders")
    command = [sys.executable, "-X", "importtime", "-m", "kb", "-C", approved.path, "search", "--lexical", "orders"]
    loaded = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "tantivy" in loaded
    assert not loaded & {"pygit2", "yaml", "ruamel.yaml", "rich", "numpy", "filelock", "sqlite3"}
