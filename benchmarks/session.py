"""What the parts of one run share. Each thing is made when it is first asked for."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import KB, Bench, progress
from benchmarks.corpus import documents, write_files
from benchmarks.installing import source_of


class Decided(NamedTuple):
    """A repository whose documents are all scanned and approved."""

    bench: Bench
    documents: list[Path]
    first_scan_seconds: float


class Session:
    def __init__(self, home: Path, fraction: float = 1) -> None:
        self.home = home
        self._fraction = fraction

    def bench(self, name: str, branch: str = "main") -> Bench:
        return Bench(self.home, name, branch)

    def sized(self, count: int) -> int:
        return max(1, round(count * self._fraction))

    @cached_property
    def decided(self) -> Decided:
        bench, count = self.bench("decided"), self.sized(10_000)
        progress(f"Scanning {count:,} documents")
        paths = write_files(bench.repository, documents(count))
        seconds = bench.settle()
        assert len(bench.answer("list", "--kind", "decision")["results"]) == count
        # Packed, as in any clone. git grep is much slower on loose objects.
        bench.run("git", "gc", "--quiet")
        return Decided(bench, paths, seconds)

    @cached_property
    def embedded(self) -> Bench:
        """The same repository, which has vectors from now on."""
        bench = self.decided.bench
        progress(f"Embedding {len(self.decided.documents):,} records")
        bench.run(KB, "index")
        return bench

    @cached_property
    def sqlalchemy(self) -> Path:
        return source_of("sqlalchemy", "2.1.10")
