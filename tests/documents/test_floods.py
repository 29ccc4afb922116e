"""A document within the limits of size that is one thing repeated is refused before it takes minutes or gigabytes."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from kb.base.errors import Unreadable
from kb.sources.documents import excerpts, patience, read_document
from kb.sources.documents.designs import holds_quote, read_design
from kb.sources.documents.forms.shape import shape_of
from kb.sources.documents.markup import markdown
from tests.documents.scanning import only, record

needs_a_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Windows has no timer of processor time")

BRACKETS = "".join(f"## ADR-{n}: Use {'[a' * 990}\n\n{n} {'[a' * 990}\n\n" for n in range(300)).encode()
SIMPLE_TABLES = ("== " * 300 + "\n" + "a  " * 300 + "\n" + "== " * 300 + "\n\n").encode() * 700
READERS = {
    "decisions": lambda: read_document("DECISIONS.md", BRACKETS, {}),
    "excerpts": lambda: excerpts("DECISIONS.md", BRACKETS),
    "shape": lambda: shape_of("DECISIONS.md", BRACKETS, {}),
    "design": lambda: read_design("design.md", BRACKETS),
    "quote": lambda: holds_quote("design.md", BRACKETS, "We chose it."),
    "inside docutils": lambda: read_document("adr/0001-a.rst", SIMPLE_TABLES, {}),
}


@needs_a_timer
@pytest.mark.parametrize("reader", READERS)
def test_a_slow_document_is_given_up_on_and_the_next_is_read(monkeypatch, reader):
    assert only("Use it\n======\n\nWe will.\n", "adr/0001-a.rst").title == "Use it"
    with monkeypatch.context() as patch, pytest.raises(Unreadable, match=r"more than 0\.05 seconds"):
        patch.setattr(patience, "MAX_SECONDS", 0.05)
        READERS[reader]()
    assert only(record()).status == "accepted"


@needs_a_timer
def test_no_timer_outlives_a_reading():
    only(record())
    assert (signal.getitimer(signal.ITIMER_PROF), signal.getsignal(signal.SIGPROF)) == ((0, 0), signal.SIG_DFL)


def test_a_servers_thread_reads_documents_too():
    with ThreadPoolExecutor() as threads:
        assert threads.submit(only, record()).result().status == "accepted"


@pytest.mark.parametrize("unit", ["- " * 30 + "x\n", "|a" * 20 + "\n" + "|-" * 20 + "\n" + "a\n" * 10 + "\n"])
def test_markdown_that_swells_when_parsed_is_refused(monkeypatch, unit):
    monkeypatch.setattr(markdown, "MAX_TOKENS", 1000)
    assert only(record(more=unit)).status == "accepted"
    with pytest.raises(Unreadable, match="too many lists"):
        only(record(more=unit * 10))


def test_the_cells_that_would_fill_up_a_csv_table_are_counted():
    def with_table(columns, rows):
        return "Use it\n======\n\n.. csv-table::\n\n   a" + "," * columns + "\n" + "   a\n" * rows

    assert only(with_table(5, 5), "adr/0001-a.rst").title == "Use it"
    with pytest.raises(Unreadable, match="60,000 cells"):
        only(with_table(1000, 100), "adr/0001-a.rst")
