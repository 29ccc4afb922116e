"""A search of 10,000 records, as a new process with the caches filled, against a bare interpreter."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import BARE_INTERPRETER, KB, Bench
from benchmarks.corpus import QUESTION
from benchmarks.rows import Row
from benchmarks.session import Session
from benchmarks.timing import in_turns


def measure(session: Session) -> Iterator[Row]:
    size = f"{len(session.decided.documents):,} records"
    yield compare(session.decided.bench, f"kb search --lexical, {size}", 8, "--lexical")


def measure_with_vectors(session: Session) -> Iterator[Row]:
    yield compare(session.embedded, f"kb search, {len(session.decided.documents):,} records", 35)


def compare(bench: Bench, what: str, target: float, *options: str) -> Row:
    answer = bench.answer("search", *options, QUESTION)
    assert answer["results"] and not answer["notes"], answer["notes"]
    commands = (KB, "search", *options, QUESTION), BARE_INTERPRETER
    own, bare = in_turns(*(partial(bench.seconds, *command) for command in commands))
    return Row(what, own, "a bare interpreter", bare, target)
