"""A scan after one of 10,000 documents changed, against the first."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import KB, Bench
from benchmarks.corpus import deprecate
from benchmarks.rows import Row
from benchmarks.session import Session

RESCANS = 5


def measure(session: Session) -> Iterator[Row]:
    bench, documents, first = session.decided
    rescan = statistics.median(rescan_seconds(bench, document) for document in documents[:RESCANS])
    yield Row(f"kb scan, one of {len(documents):,} documents changed", rescan, "the first scan", first, 0.1)


def rescan_seconds(bench: Bench, document: Path) -> float:
    deprecate(document)
    bench.commit()
    seconds = bench.seconds(KB, "scan", "--offline")
    assert len(bench.answer("approve", "--all")["approved"]) == 1
    return seconds
