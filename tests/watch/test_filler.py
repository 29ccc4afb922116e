"""Vectors are filled by one child of low priority, which never outlives its parent."""

import os
import subprocess
import sys
import threading
from contextlib import ExitStack, closing

import pytest

from kb.base.repository import Repository
from kb.index import background
from kb.index.background import VectorFiller
from tests.watch.waiting import fillers, has_ended, until


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(background, "_REST_SECONDS", 0)
    with ExitStack() as stack:

        def start(repo, **options):
            reports = []
            filler = VectorFiller(Repository(repo.path), on_report=reports.append, **options)
            stack.enter_context(closing(filler)).nudge()
            return filler, reports

        yield start


@pytest.fixture
def held(server):
    """The server answers nothing until this is set."""
    release, vector = threading.Event(), server.vector
    server.vector = lambda *arguments: release.wait() and vector(*arguments)
    yield release
    release.set()


def test_records_are_embedded_before_code_and_a_second_run_does_only_what_is_new(approved, server, start, capfd):
    filler, reports = start(approved)
    assert until(lambda: reports) == [{"records": 3, "words": 3}]
    assert server.texts()[-3:] == ["db", "postgres", "url"]
    assert {cache["state"] for cache in approved.json("status")["caches"].values()} == {"fresh"}
    approved.write({"mail.py": "def send(): ...\n"})
    filler.nudge()
    assert until(lambda: reports[1:]) == [{"records": 0, "words": 3}]
    assert (filler.failure, capfd.readouterr().out) == (None, "")


def test_two_fillers_take_turns_at_low_priority(repo, server, held, start):
    reports = [start(repo)[1] for _ in range(2)]
    until(lambda: server.requests)
    until(lambda: [nice > os.nice(0) or nice == 19 for nice in fillers(os.getpid()).values()] == [True, True])
    held.set()
    until(lambda: all(reports))
    assert sorted(report["words"] for (report,) in reports) == [0, 3]
    assert len(server.texts()) == 3


def test_closing_ends_the_child_and_is_no_failure(repo, server, held, start):
    filler, reports = start(repo)
    until(lambda: server.requests)
    (child,) = fillers(os.getpid())
    filler.close()
    until(lambda: has_ended(child))
    assert (filler.failure, reports) == (None, [])


def test_the_child_ends_when_its_parent_is_killed(repo, server, held):
    script = """
from kb.base.repository import Repository
from kb.index.background import VectorFiller
VectorFiller(Repository()).nudge()
input()
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=repo.path, stdin=subprocess.PIPE) as parent:
        until(lambda: server.requests)
        (child,) = fillers(parent.pid)
        parent.kill()
    until(lambda: has_ended(child))


def test_a_failure_is_kept_and_nudges_do_not_start_it_again(repo, server, start, monkeypatch):
    monkeypatch.setattr(background, "_FIRST_RETRY_SECONDS", 3600)
    server.failure = (400, {"error": {"message": "No such model."}})
    filler, _ = start(repo)
    assert "No such model." in until(lambda: filler.failure)
    for _ in range(10):
        filler.nudge()
        assert fillers(os.getpid()) == {}
    assert len(server.requests) == 1


def test_a_failure_is_forgotten_once_a_run_succeeds(repo, server, start, monkeypatch):
    monkeypatch.setattr(background, "_FIRST_RETRY_SECONDS", 0)
    server.failure = (400, {"error": {"message": "No such model."}})
    filler, reports = start(repo)
    until(lambda: filler.failure)
    server.failure = None
    filler.nudge()
    until(lambda: not filler.failure)
    assert reports[-1] == {"records": 0, "words": 3}


def test_no_model_is_downloaded_unasked(repo, home):
    command = [sys.executable, "-m", "kb.index.background.filling", repo.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        assert "`kb index` downloads it" in child.stderr.read()
    assert not list(home.rglob("*MiniLM*"))


def test_the_repository_supplies_no_module_to_the_child(repo, server, start, monkeypatch):
    repo.write({"filelock.py": "raise SystemExit('the repository was imported')\n"})
    monkeypatch.chdir(repo.path)
    _, reports = start(repo)
    assert until(lambda: reports) == [{"records": 0, "words": 9}]


def test_importing_it_loads_no_library():
    script = "import sys, kb.index.background; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "tantivy", "pygit2", "filelock", "msgspec", "yaml"} & set(loaded)
