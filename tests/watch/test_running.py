"""The watcher outlives failures, fills vectors, and ends cleanly."""

import re
import signal

import pytest

from kb.pipeline.watch.stopping import Stopping
from tests.support.repos import Repo
from tests.watch.waiting import fillers, has_ended, until

DB = "services/orders/db.py"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(repo, number):
    with repo.spawn("watch", "--lexical") as process:
        try:
            lines = [process.stdout.readline() for _ in range(2)]
            process.send_signal(number)
            until(lambda: process.poll() is not None)
        finally:
            process.kill()
        out, err = process.communicate()
    assert (process.returncode, err) == (0, "")
    assert [re.sub(r"^\d\d:\d\d:\d\d ", "", line.strip()) for line in (*lines, out)] == [
        f"Indexed 1 file of code: {DB}.",
        f"Watching {repo.path}. Ctrl-C stops.",
        "Stopped.",
    ]


def test_a_signal_in_a_scan_waits_for_the_next_document():
    stopping, done = Stopping(), []
    with stopping.on_signals(), stopping.carefully() as progress:
        for document in progress(["first", "second"], "Reading"):
            signal.raise_signal(signal.SIGTERM)
            done.append(document)
    assert done == ["first"]


def test_a_failure_is_said_once_and_outlived(approved, watch):
    watcher, settings = watch(approved), approved.knowledge.read("kb.yaml")
    approved.knowledge.commit({"kb.yaml": settings + "include: [\n"})
    assert "kb.yaml" in watcher.next("warning")["message"]
    for count in (1, 2):
        names = [f"part_{number}.py" for number in range(count)]
        approved.commit(dict.fromkeys(names, "def total(): ...\n"))
        watcher.until_indexed([DB, *names])
    approved.knowledge.commit({"kb.yaml": settings})
    approved.kb("dismiss", "ADR-3")
    watcher.next("records", records=2)
    assert len(watcher.said("warning")) == 1


def test_a_file_that_cannot_be_read_is_named_once(repo, watch):
    repo.write({"blob.py": b"\0\1\2" * 99})
    watcher = watch(repo)
    repo.write({"typing_in.py": "def total(:\n"})
    watcher.next("code")
    assert [warning.partition(":")[0] for warning in watcher.said("warning")] == ["blob.py"]


def test_caches_that_were_deleted_come_back_with_the_next_change(repo, watch):
    watcher = watch(repo)
    (repo.path / ".git/kb").rename(repo.path.parent / "deleted")
    repo.write({"mail.py": "def send(): ...\n"})
    watcher.until_indexed([DB, "mail.py"])


def test_it_ends_with_its_worktree(repo, watch):
    repo.git("worktree", "add", "--quiet", "../linked")
    watcher = watch(Repo(repo.path.parent / "linked"))
    repo.git("worktree", "remove", "../linked")
    status, err = watcher.ended()
    assert (status, "is gone" in err) == (2, True)


def test_vectors_follow_and_their_process_ends_with_the_watcher(approved, server, watch):
    watcher = watch(approved, embeds=True)
    until(lambda: watcher.said("vectors") == ["Embedded 3 records and 3 words of code."])
    approved.write({"mail.py": "def send(): ...\n"})
    watcher.next("vectors", records=0, words=3)
    children = fillers(watcher.process.pid)
    assert watcher.stop() == (0, "")
    until(lambda: all(map(has_ended, children)))


def test_a_model_that_cannot_be_had_is_a_warning(repo, watch):
    watcher = watch(repo, embeds=True, environment={"HF_HUB_OFFLINE": "1"})
    assert "could not be downloaded" in until(lambda: watcher.said("warning"))[0]
    assert len(watcher.said("download")) == 1
    repo.write({"mail.py": "def send(): ...\n"})
    watcher.until_indexed([DB, "mail.py"])
