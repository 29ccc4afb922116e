"""Many documents are read by several processes, with the results that one would give."""

import threading

import pytest

from kb.base.repository import Repository
from kb.index import readings
from kb.index.symbols.workers import WORTH_SPREADING
from kb.store.store import Store

DOCUMENT = "# {0}. Use queue {0}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will use queue {0}.\n"


def read_all(repo, *, dry):
    store = Store(Repository(repo.path), dry=dry)
    files = store.objects.files(store.require_source_tip())
    return readings.Readings(store, files).read(path for path in files if path.startswith("adr/"))


@pytest.mark.parametrize("other_threads", [0, 1], ids=["as a command", "as in a server"])
def test_workers_read_what_one_process_reads(repo, monkeypatch, other_threads):
    monkeypatch.setattr(readings, "_WORTH_SPREADING", WORTH_SPREADING)
    monkeypatch.setattr(readings, "_BATCH", 1)
    # Whether to fork goes by this count. It is never made lower than it is.
    monkeypatch.setattr(threading, "active_count", lambda count=threading.active_count: count() + other_threads)
    documents = {f"adr/{number:04}-queue.md": DOCUMENT.format(number) for number in range(1, WORTH_SPREADING + 1)}
    repo.commit(documents | {"adr/0099-empty.md": ""})
    alone = read_all(repo, dry=True)
    assert alone["adr/0099-empty.md"].error
    assert alone["adr/0007-queue.md"].reading.entries[0].number == 7
    assert read_all(repo, dry=False) == alone
