"""Answers a question with passages of code, from this working tree and the linked ones."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kb.base.errors import KbError
from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.code.chunks import Chunk
from kb.index.code.update import CodeCache
from kb.index.code.words import CodeIndex
from kb.index.symbols import open_symbols
from kb.query.code_search.places import Place, places_to_search
from kb.query.code_search.ranking import Candidate, Candidates, scores_of
from kb.query.code_search.snippets import code_snippet
from kb.query.question import Question
from kb.records.types import Problem

if TYPE_CHECKING:
    from kb.query.code_search.likeness import Likeness


class Quote(Struct):
    path: str
    quote: str


class CodeHit(Struct, kw_only=True):
    id: str
    kind: str = "code"
    # The dotted name, or the path for top-level code.
    title: str
    symbol_kind: str
    path: str
    line: int
    end_line: int
    # None for the repository that kb runs in.
    repo: str | None
    snippet: str
    snippet_line: int
    score: float
    sources: list[Quote]


class CodeAnswer(NamedTuple):
    results: list[CodeHit]
    problems: list[Problem]
    notes: list[str]


class _Found(NamedTuple):
    candidates: list[Candidate]
    problems: list[Problem]
    note: str | None


def search_code(
    repository: Repository,
    text: str,
    *,
    count: int = 10,
    services: Sequence[str] = (),
    lexical: bool = False,
    progress: Progress = silently,
) -> CodeAnswer:
    question = Question(text)
    if count < 1:
        raise KbError("The number of results must be at least 1.")
    places, problems = places_to_search(repository, services)
    candidates: list[Candidate] = []
    repos: list[str | None] = []
    notes = []
    for place in places:
        found = _search_in(place, question, count, progress, lexical=lexical)
        candidates += found.candidates
        repos += [place.repo] * len(found.candidates)
        problems += [replace(problem, file=_within(place.repo, problem.file)) for problem in found.problems]
        notes.append(found.note)
    scored = zip(scores_of(candidates), repos, (candidate.chunk for candidate in candidates), strict=True)
    best = sorted(scored, key=lambda entry: (-entry[0], entry[1] or "", entry[2].symbol))[:count]
    hits = [_hit(chunk, repo, score, question) for score, repo, chunk in best]
    return CodeAnswer(hits, problems, list(dict.fromkeys(filter(None, notes))))


def _search_in(place: Place, question: Question, count: int, progress: Progress, *, lexical: bool) -> _Found:
    with open_symbols(place.repository, progress) as symbols:
        cache = CodeCache(place.repository, symbols, progress)
        unread = [Problem(problem.path, problem.line, problem.message) for problem in symbols.problems()]

        def found_in(index: CodeIndex) -> _Found:
            likeness, note = (None, None) if lexical else _meaning(place, cache, index, question)
            candidates = Candidates(index, question, place.folders).gather(likeness, count)
            return _Found(candidates, [*unread, *index.state.problems], note)

        return cache.read(found_in)


def _meaning(
    place: Place, cache: CodeCache, index: CodeIndex, question: Question
) -> "tuple[Likeness | None, str | None]":
    # It loads numpy, which a search by words does without.
    from kb.query.code_search.meaning import likeness_to

    command = shlex.join(["kb", *(["-C", str(cache.top)] if place.repo else []), "index"])
    return likeness_to(question.text, index, cache.cache_dir, command)


def _hit(chunk: Chunk, repo: str | None, score: float, question: Question) -> CodeHit:
    symbol = chunk.symbol
    snippet_line, snippet = code_snippet(chunk, question)
    name = f"{symbol.path}:{symbol.name}" if symbol.name else symbol.path
    return CodeHit(
        id=_within(repo, name) + (f"#{chunk.namesakes + 1}" if chunk.namesakes else ""),
        title=symbol.name or symbol.path,
        symbol_kind=symbol.kind,
        path=symbol.path,
        line=min(symbol.line, snippet_line),
        end_line=symbol.end_line,
        repo=repo,
        snippet=snippet,
        snippet_line=snippet_line,
        score=round(score, 4),
        sources=[Quote(symbol.path, snippet)],
    )


def _within(repo: str | None, name: str) -> str:
    return f"{repo}:{name}" if repo else name
