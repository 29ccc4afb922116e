"""Orders passages of code by their names, by exact text, and by meaning and words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from kb.index.code.chunks import Chunk
from kb.index.code.words import CodeIndex, Folders
from kb.index.lexical import Match
from kb.index.terms import name_words, phrase_terms
from kb.query.question import Question
from kb.sources.ownership import is_test

if TYPE_CHECKING:
    from kb.query.code_search.likeness import Likeness

# Scores are in cosines, as for records. BM25 adds little to closeness, which already rewards the same words.
_WORDS = 0.1
# For a passage that shares no word with the question. Nonsense comes to about 0.35 somewhere.
_LEAST_CLOSENESS = 0.45
# For a query that is one name. Its definition comes first, even in a test.
_NAMED = 20.0
_NAMED_LOOSELY = 5.0
_EXACT = 3.0
# For a name or a phrase in a longer query. It is shared among the passages that have it.
_WITHIN = 0.4
_TEST_SHARE = 0.5
# Many, because tests may take most of the places.
_CANDIDATES = 200
_SEPARATORS = re.compile(r"::|->|#")


class Candidate(NamedTuple):
    chunk: Chunk
    # Its BM25.
    words: float
    closeness: float | None
    bonus: float


class Candidates:
    """The passages of one index that may answer a question."""

    def __init__(self, index: CodeIndex, question: Question, folders: Folders) -> None:
        self._index, self._question, self._folders = index, question, folders
        self._matches: dict[int, Match] = {}
        self._bonuses: dict[int, float] = defaultdict(float)

    def gather(self, likeness: "Likeness | None", count: int) -> list[Candidate]:
        index, terms, wanted = self._index, self._question.terms, count + _CANDIDATES
        self._reward_names()
        self._reward_exact_text(wanted)
        near = index.with_any_of(likeness.near_words, self._folders, wanted) if likeness else []
        others = index.among([match.content for match in (*self._matches.values(), *near)], terms, self._folders)
        matches = {match.key: match for match in (*others, *index.matching(terms, self._folders, wanted))}
        chunks = [index.stored(match.address) for match in matches.values()]
        closeness = likeness.closeness(chunks) if likeness else [None] * len(chunks)
        candidates = [
            Candidate(chunk, match.score, close, self._bonuses[match.key])
            for chunk, match, close in zip(chunks, matches.values(), closeness, strict=True)
        ]
        return [one for one in candidates if one.words or one.bonus or (one.closeness or 0) >= _LEAST_CLOSENESS]

    def _reward_names(self) -> None:
        question = self._question
        if question.is_one_word:
            self._reward(self._named(question.text), _NAMED)
        else:
            for identifier in question.identifiers:
                self._share(self._named(identifier))
        alike = self._index.named([name_words(question.text)], self._folders)
        self._reward(alike, _NAMED_LOOSELY if question.is_one_word else _WITHIN)

    def _reward_exact_text(self, wanted: int) -> None:
        question = self._question
        for identifier in question.identifiers:
            spelled = rf"(?<!\w){re.escape(identifier)}(?!\w)"
            found = self._with_phrase(phrase_terms(identifier), wanted)
            chunks = {match.key: self._index.stored(match.address) for match in found}
            holders = [match for match in found if re.search(spelled, chunks[match.key].text)]
            if question.is_one_word:
                self._reward(holders, _EXACT)
                # A constant or a field is no symbol, so where it is set stands for its definition.
                setting = re.compile(rf"^[\w \t.]*{spelled}[ \t]*(?::[^=\n]*)?=(?!=).*[^,\n]$", re.MULTILINE)
                self._reward([match for match in holders if setting.search(chunks[match.key].text)], _WITHIN)
            else:
                self._share(holders)
        if len(question.phrase) > 1:
            self._share(self._with_phrase(question.phrase, wanted))

    def _named(self, name: str) -> list[Match]:
        return self._index.named([_SEPARATORS.sub(".", name.strip("`'\"()"))], self._folders)

    def _with_phrase(self, terms: Sequence[str], wanted: int) -> list[Match]:
        return self._index.with_phrase(terms, self._folders, wanted) if terms else []

    def _share(self, matches: Sequence[Match]) -> None:
        self._reward(matches, _WITHIN / max(len(matches), 1))

    def _reward(self, matches: Sequence[Match], bonus: float) -> None:
        for match in matches:
            self._matches[match.key] = match
            self._bonuses[match.key] += bonus


def scores_of(candidates: Sequence[Candidate]) -> list[float]:
    """On one scale, though the candidates come from several repositories."""
    most = max((candidate.words for candidate in candidates), default=0) or 1.0
    nearest = max((one.closeness for one in candidates if one.closeness is not None), default=1 - _WORDS)

    def score(candidate: Candidate) -> float:
        words = candidate.words / most
        # A passage whose vector is missing is taken to be as close as its words suggest.
        closeness = max(words * nearest if candidate.closeness is None else candidate.closeness, 0)
        share = _TEST_SHARE if is_test(candidate.chunk.symbol.path) else 1
        return share * (closeness + _WORDS * words + candidate.bonus)

    return list(map(score, candidates))
