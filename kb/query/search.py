"""Answers a question with the records that bear on it, best first."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict

from kb.base.audience import worded
from kb.base.errors import KbError
from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.base.text import counted
from kb.index.filters import Filters
from kb.index.fresh import with_lexical
from kb.index.lexical import Lexical
from kb.index.scope import PENDING, REVIEWED, Scope
from kb.query.question import Question
from kb.query.ranking import Ranking
from kb.query.snippets import snippet
from kb.records.summary import Summary
from kb.records.types import Problem
from kb.records.vocabulary import UNSTATED_GROUNDINGS

_NO_FILTERS = Filters()
_PENDING_COUNTED = 50


class Hit(Summary, kw_only=True):
    score: float
    snippet: str

    @property
    def reference(self) -> str:
        """What `kb show` takes."""
        return self.id


class Answer(NamedTuple):
    results: list[Hit]
    problems: list[Problem]
    # What the reader should know about this answer, such as that vectors are missing.
    notes: list[str]
    # Of the knowledge, and of the code that its sources were looked up in.
    commit: str | None
    code_commit: str | None


def search(
    repository: Repository,
    text: str,
    *,
    count: int = 10,
    filters: Filters = _NO_FILTERS,
    scope: Scope = REVIEWED,
    lexical: bool = False,
    progress: Progress = silently,
) -> Answer:
    question = Question(text)
    if count < 1:
        raise KbError("The number of results must be at least 1.")

    def answer_from(index: Lexical) -> Answer:
        ranking, notes = ranking_in(index, repository.cache_dir, question, filters, lexical=lexical)
        terms = index.rarest_first(question.terms)
        hits = [
            Hit(**asdict(stored.summary), score=round(score, 4), snippet=snippet(stored, question, terms))
            for stored, score in ranking.best(count)
        ]
        if not ranking.has_word_match and index.state.has_proposals and scope == REVIEWED:
            notes += _pending_notes(repository, question, filters, progress)
        if not ranking.has_word_match and not filters.grounding:
            notes += _unstated_notes(index, question, filters)
        return Answer(hits, index.state.problems, notes, index.state.commit, index.state.code_commit)

    return with_lexical(repository, scope, progress, answer_from)


def ranking_in(
    index: Lexical, cache_dir: Path, question: Question, filters: Filters, *, lexical: bool
) -> tuple[Ranking, list[str]]:
    """Also gives what the reader should know about the index and its vectors."""
    if lexical:
        return Ranking(index, question, filters, {}), list(index.state.notes)
    # A search by words does without the user's settings, and so without a YAML parser.
    from kb.query.meaning import measure_meaning

    closeness, note = measure_meaning(cache_dir, index, question.text)
    return Ranking(index, question, filters, closeness), [*index.state.notes, *filter(None, [note])]


def _unstated_notes(index: Lexical, question: Question, filters: Filters) -> list[str]:
    return [
        f"Only records that nobody on the team stated have these words. Add `--grounding {grounding}` to see them."
        for grounding in UNSTATED_GROUNDINGS
        if index.matching(question.terms, filters._replace(grounding=[grounding]), 1)
    ]


def _pending_notes(repository: Repository, question: Question, filters: Filters, progress: Progress) -> list[str]:
    matches = with_lexical(
        repository, PENDING, progress, lambda index: index.matching(question.terms, filters, _PENDING_COUNTED)
    )
    if not matches:
        return []
    amount = counted(len(matches), "pending record") + (" or more" if len(matches) == _PENDING_COUNTED else "")
    hint = worded("Add --pending to see them, or run `kb review`.", for_agent="Set include_pending to see them.")
    return [f"Only unreviewed records have these words ({amount}). {hint}"]
