"""Answers a question with passages of code, from this working tree and the linked ones."""

import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kb.base.errors import KbError
from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.code.chunks import Chunk
from kb.index.code.update import CodeCache
from kb.index.code.words import CodeIndex, Folders
from kb.index.symbols import open_symbols
from kb.query.checkouts import qualified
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
    with ExitStack() as stack:
        search = _Search(Question(text), count, progress, stack, lexical=lexical)
        return search.answer(*places_to_search(repository, services))


def search_code_in_and_around(
    repository: Repository, text: str, folders: Folders, *, count: int, progress: Progress
) -> list[CodeAnswer]:
    """The answer from those folders of this working tree, if any are given, and then the one from all the code."""
    with ExitStack() as stack:
        search = _Search(Question(text), count, progress, stack, lexical=False)
        within = [search.answer([Place(None, repository, folders)], [])] if folders else []
        return [*within, search.answer(*places_to_search(repository, ()))]


class _Search:
    """One question. However often a checkout is asked, its files are looked over and the model is run only once."""

    def __init__(self, question: Question, count: int, progress: Progress, stack: ExitStack, *, lexical: bool) -> None:
        if count < 1:
            raise KbError("The number of results must be at least 1.")
        self._question, self._count, self._lexical = question, count, lexical
        self._progress, self._stack = progress, stack
        self._caches: dict[str | None, CodeCache] = {}
        self._meanings: dict[str | None, tuple[Likeness | None, str | None]] = {}

    def answer(self, places: list[Place], unreachable: list[Problem]) -> CodeAnswer:
        candidates: list[Candidate] = []
        repos: list[str | None] = []
        problems, notes = list(unreachable), []
        for place in places:
            found = self._found_in(place)
            candidates += found.candidates
            repos += [place.repo] * len(found.candidates)
            problems += [replace(problem, file=qualified(place.repo, problem.file)) for problem in found.problems]
            notes.append(found.note)
        scored = zip(scores_of(candidates), repos, (candidate.chunk for candidate in candidates), strict=True)
        best = sorted(scored, key=lambda entry: (-entry[0], entry[1] or "", entry[2].symbol))[: self._count]
        hits = [_hit(chunk, repo, score, self._question) for score, repo, chunk in best]
        return CodeAnswer(hits, problems, list(dict.fromkeys(filter(None, notes))))

    def _found_in(self, place: Place) -> _Found:
        if place.repo not in self._caches:
            symbols = self._stack.enter_context(open_symbols(place.repository, self._progress))
            self._caches[place.repo] = CodeCache(place.repository, symbols, self._progress)
        cache = self._caches[place.repo]
        unread = [Problem(problem.path, problem.line, problem.message) for problem in cache.symbols.problems()]

        def gather(index: CodeIndex) -> _Found:
            likeness, note = (None, None) if self._lexical else self._meaning(place.repo, cache, index)
            candidates = Candidates(index, self._question, place.folders).gather(likeness, self._count)
            return _Found(candidates, [*unread, *index.state.problems], note)

        return cache.read(gather)

    def _meaning(self, repo: str | None, cache: CodeCache, index: CodeIndex) -> "tuple[Likeness | None, str | None]":
        # It loads numpy, which a search by words does without.
        from kb.query.code_search.meaning import likeness_to

        if repo not in self._meanings:
            command = shlex.join(["kb", *(["-C", str(cache.top)] if repo else []), "index"])
            self._meanings[repo] = likeness_to(self._question.text, index, cache.cache_dir, command)
        return self._meanings[repo]


def _hit(chunk: Chunk, repo: str | None, score: float, question: Question) -> CodeHit:
    symbol = chunk.symbol
    snippet_line, snippet = code_snippet(chunk, question)
    name = f"{symbol.path}:{symbol.name}" if symbol.name else symbol.path
    return CodeHit(
        id=qualified(repo, name) + (f"#{chunk.namesakes + 1}" if chunk.namesakes else ""),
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
