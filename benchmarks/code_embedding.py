"""Sets kb's vectors of code against running the whole model on every passage: the time to embed, and the search.

`python -m benchmarks.code_embedding FILE` does so for your own code. FILE is like code_embedding.yaml, with only a
`folder` in place of each package.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeVar
from unittest.mock import patch

import numpy as np
import yaml

from benchmarks.bench import progress
from benchmarks.installing import from_npm, source_of
from benchmarks.rows import Row, table
from benchmarks.session import Session
from kb.base.progress import silently
from kb.base.repository import Repository
from kb.index.code.bags import bag_of
from kb.index.code.chunks import Chunk
from kb.index.code.update import CodeCache
from kb.index.code.upkeep import fill_code_vectors
from kb.index.code.words import CodeIndex
from kb.index.embedders import chosen_embedder
from kb.index.embedders.embedder import Vectors, unit_length
from kb.index.symbols import open_symbols
from kb.index.terms import name_words
from kb.query.code_search import search_code
from kb.query.code_search.ranking import Candidates
from kb.query.question import Question
from kb.sources.ownership import is_test

T = TypeVar("T")

QUESTIONS = Path(__file__).with_suffix(".yaml")
RESULTS = 10
KB, WORDS = "kb", "words alone"
# By the weight of BM25 beside the cosine. The whole model does best with none on the tuning half.
WHOLE_MODEL = {"whole model with BM25": 0.3, "whole model alone": 0.0}
# The rank of the answer to each question, or 0 if it is not among the results.
Ranks = Sequence[int]
MEASURES: dict[str, Callable[[int], float]] = {
    "top 1": lambda rank: rank == 1,
    "top 5": lambda rank: 0 < rank <= 5,
    "MRR": lambda rank: rank and 1 / rank,
}


class Trial(NamedTuple):
    name: str
    passages: int
    seconds: float
    whole_model_seconds: float
    ranks: dict[str, list[int]]


def measure(session: Session) -> Iterator[Row]:
    trials = _trials(session, QUESTIONS, slice(1, None, 2))
    yield from _speed(trials)
    ranks = _pooled(trials)
    for name, merit in MEASURES.items():
        # A target is an upper bound, so these rows give what is missed.
        shortfall = {way: 100 - 100 * _mean(merit, each) for way, each in ranks.items()}
        what = f"Code search, {len(ranks[KB])} held-out questions: {name} short of perfect"
        for way in (*WHOLE_MODEL, WORDS):
            yield Row(what, shortfall[KB], way, shortfall[way], None if way == WORDS else 1, "%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=QUESTIONS)
    parser.add_argument("--tuning", action="store_true", help="ask the other half of the questions")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        trials = _trials(Session(Path(home)), options.file, slice(0 if options.tuning else 1, None, 2))
    print(table(_speed(trials)), f"\n\n| Code | Search | {' | '.join(MEASURES)} |\n|---|---|---|---|---|")
    for name, ranks in [*((trial.name, trial.ranks) for trial in trials), ("all", _pooled(trials))]:
        for way, each in ranks.items():
            print(f"| {name} | {way} | {' | '.join(f'{_mean(merit, each):.3f}' for merit in MEASURES.values())} |")


def _trials(session: Session, file: Path, half: slice) -> list[Trial]:
    trials = []
    for number, corpus in enumerate(yaml.safe_load(file.read_text(encoding="utf-8"))):
        name = corpus.get("pypi") or corpus.get("npm") or corpus["folder"]
        bench = session.bench(f"code-embedding-{number}")
        shutil.copytree(_source(corpus), bench.repository / "code", ignore=shutil.ignore_patterns(".git"))
        bench.commit()
        progress(f"Embedding {name} both ways")
        with patch.dict(os.environ, bench.environment, clear=True):
            trials.append(_trial(name, Repository(bench.repository), list(corpus["questions"].items())[half]))
    return trials


def _source(corpus: dict[str, Any]) -> Path:
    if "pypi" in corpus:
        return source_of(*corpus["pypi"].split("=="))
    if "npm" in corpus:
        package, _, version = corpus["npm"].rpartition("@")
        return Path(from_npm(package, version, "any")).parents[1] / package / corpus["folder"]
    return Path(corpus["folder"]).expanduser()


def _trial(name: str, repository: Repository, questions: list[tuple[str, str]]) -> Trial:
    """Both ways start with the model loaded and with no vector."""
    (embedder := chosen_embedder()).install()
    embedder.embed(["load"], patient=True)
    with open_symbols(repository) as symbols:
        cache = CodeCache(repository, symbols, silently)
        index = cache.read(lambda index: index)
        chunks = [chunk for path in sorted(index.state.files) for chunk in index.chunks_in(path)]
        # kb finds the words while it indexes them, and that counts too.
        finding, _ = _timed(lambda: [bag_of(chunk) for chunk in chunks])
        filling, _ = _timed(lambda: fill_code_vectors(cache, embedder, silently, rebuild=True))
    whole_seconds, vectors = _timed(lambda: unit_length(embedder.embed(list(map(_card, chunks)), patient=True)))
    ranks = defaultdict(list)
    for question, answers in questions:
        found = {
            way: [hit.title for hit in search_code(repository, question, count=RESULTS, lexical=way == WORDS).results]
            for way in (WORDS, KB)
        }
        cosines = np.vecdot(vectors, unit_length(embedder.embed([question], patient=True)))
        found |= _by_whole_model(index, chunks, cosines, question)
        for way, titles in found.items():
            ranks[way].append(_rank(titles, answers.split()))
    return Trial(name, len(chunks), finding + filling, whole_seconds, ranks)


def _card(chunk: Chunk) -> str:
    """What the whole model reads. It is cut short, which makes that way several times faster than with all the text."""
    symbol = chunk.symbol
    documented = " ".join(symbol.docstring.split())
    code = (line.strip() for number, line in chunk.lines.items() if number >= symbol.line)
    opening = islice((line for line in code if line.strip("\"'") not in documented), 12)
    heading = f"{name_words(symbol.name)} in {name_words(PurePosixPath(symbol.path).stem)}."
    return " ".join(" ".join([heading, documented[:200], *opening]).split())[:320]


def _by_whole_model(index: CodeIndex, chunks: list[Chunk], cosines: Vectors, question: str) -> dict[str, list[str]]:
    """Every passage is scored, with the same rewards for names and phrases that kb gives."""
    matched = {one.chunk.symbol: one for one in Candidates(index, Question(question), ["."]).gather(None, len(chunks))}
    words, bonus = np.array(
        [(one.words, one.bonus) if (one := matched.get(chunk.symbol)) else (0, 0) for chunk in chunks]
    ).T
    share = np.array([0.5 if is_test(chunk.symbol.path) else 1 for chunk in chunks])
    scores = {
        way: share * (cosines + bonus + weight * words / (words.max() or 1)) for way, weight in WHOLE_MODEL.items()
    }
    return {way: [chunks[place].symbol.name for place in np.argsort(-each)[:RESULTS]] for way, each in scores.items()}


def _rank(titles: list[str], answers: list[str]) -> int:
    within = tuple(f"{answer}." for answer in answers)
    return next((rank for rank, title in enumerate(titles, 1) if f"{title}.".startswith(within)), 0)


def _speed(trials: list[Trial]) -> Iterator[Row]:
    for trial in trials:
        what = f"CPU time to embed {trial.name}, {trial.passages:,} passages"
        yield Row(what, trial.seconds, "whole model", trial.whole_model_seconds, 0.1)


def _pooled(trials: list[Trial]) -> dict[str, list[int]]:
    return {way: [rank for trial in trials for rank in trial.ranks[way]] for way in trials[0].ranks}


def _mean(merit: Callable[[int], float], ranks: Ranks) -> float:
    return sum(map(merit, ranks)) / len(ranks)


def _timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


if __name__ == "__main__":
    main()
