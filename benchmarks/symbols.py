"""The symbol index of SQLAlchemy's package: by itself, and beside codegraph and graphify."""

import shutil
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.bench import KB
from benchmarks.peer import CODEGRAPH, GRAPHIFY, unless_it_fails, without_telemetry
from benchmarks.rows import Row, Unmeasured
from benchmarks.session import Session
from benchmarks.timing import Failed, in_turns
from kb.sources.code.grammars import language_of, parse

COLD_ROUNDS = 3
WARM_ROUNDS = 5
COPIES = 10
CALLED = "execute"


class Indexer:
    """A command, with a repository of its own that holds copies of the package."""

    def __init__(self, session: Session, name: str, cache: str, *command: str, copies: int = 1) -> None:
        self.bench, self._command = without_telemetry(session.bench(f"symbols-{name}")), command
        self.cache, package = self.bench.repository / cache, session.sqlalchemy
        for copy in range(copies):
            shutil.copytree(package, self.bench.repository / f"copy{copy}" / package.name)
        self.bench.commit()
        self._peaks: list[float] = []

    @property
    def mebibytes(self) -> float:
        return statistics.median(self._peaks)

    def cold(self) -> float:
        shutil.rmtree(self.cache, ignore_errors=True)
        cost = self.bench.cost(*self._command)
        self._peaks.append(cost.mebibytes)
        return cost.seconds

    def after_change(self, *command: str) -> float:
        """The largest Python file gains a function and a call, and all its lines move."""
        file = max(self.bench.repository.rglob("*.py"), key=lambda path: path.stat().st_size)
        name = f"added_{file.stat().st_size}"
        file.write_bytes(b"\n" + file.read_bytes() + f"\n\ndef {name}():\n    return {name}()\n".encode())
        return self.bench.seconds(*command or self._command)


def bare_parse(package: Path) -> float:
    sources = [(grammar, path.read_bytes()) for path in package.rglob("*.*") if (grammar := language_of(path.name))]
    started = time.perf_counter()
    for grammar, source in sources:
        parse(grammar, source)
    return time.perf_counter() - started


def beside_codegraph(session: Session, ours: Indexer, program: str) -> Iterator[Row]:
    theirs = Indexer(session, "codegraph", ".codegraph", program, "init")
    own, other = in_turns(ours.cold, theirs.cold, rounds=COLD_ROUNDS)
    yield Row("symbols: cold index", own, "codegraph init", other, 0.4)
    yield Row("symbols: cold index, memory", ours.mebibytes, "codegraph init", theirs.mebibytes, 0.6, "MiB")
    own, other = in_turns(ours.after_change, partial(theirs.after_change, program, "sync"), rounds=WARM_ROUNDS)
    yield Row("symbols: update, one file changed", own, "codegraph sync", other, 0.4)
    lookups = (partial(one.bench.seconds, name, "callers", CALLED) for one, name in ((ours, KB), (theirs, program)))
    own, other = in_turns(*lookups, rounds=2 * WARM_ROUNDS)
    yield Row("symbols: kb callers", own, "codegraph callers", other, 1)


def beside_graphify(session: Session, ours: Indexer, program: str) -> Iterator[Row]:
    """Once, as it is slow. Its clustering is left out, since kb does none."""
    theirs = Indexer(session, "graphify", "graphify-out", program, "extract", ".", "--code-only", "--no-cluster")
    own, other = ours.cold(), theirs.cold()
    if CALLED not in (theirs.cache / "graph.json").read_text("utf-8"):
        raise Failed(f"its graph lacks `{CALLED}`")
    yield Row("symbols: cold index", own, "graphify extract", other)
    yield Row("symbols: cold index, memory", ours.mebibytes, "graphify extract", theirs.mebibytes, unit="MiB")


def measure(session: Session) -> Iterator[Row | Unmeasured]:
    index = (".git/kb", KB, "index", "--only", "symbols")
    ours, large = Indexer(session, "kb", *index), Indexer(session, "large", *index, copies=session.sized(COPIES))
    cold, parsing = in_turns(ours.cold, partial(bare_parse, session.sqlalchemy), rounds=COLD_ROUNDS)
    assert ours.bench.answer("callers", CALLED)["edges"], f"nothing calls {CALLED}"
    yield Row("symbols: cold index of SQLAlchemy", cold, "a bare parse on one core", parsing)
    yield Row(f"symbols: cold index, {session.sized(COPIES)} copies", large.cold(), "one copy", cold, 12)
    (update,) = in_turns(ours.after_change, rounds=WARM_ROUNDS)
    yield Row("symbols: update, one file changed", update, "the cold index", cold)
    yield from unless_it_fails(CODEGRAPH, partial(beside_codegraph, session, ours), has_targets=True)
    yield from unless_it_fails(GRAPHIFY, partial(beside_graphify, session, ours))
