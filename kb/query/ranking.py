"""Orders records by meaning, by words and by exact matches, and puts each successor above what it replaced."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice, takewhile
from typing import NamedTuple

from kb.index.filters import Filters
from kb.index.lexical import Lexical, Match, Stored
from kb.index.terms import phrase_terms
from kb.query.question import Question

# Scores are in cosines, of which a good match has about 0.5. Words count in proportion to the best match by words,
# which keeps their weight the same among ten records and among ten thousand.
_WORDS = 0.2
# Shared among the records that hold the text, so a rare identifier decides and a common one hardly counts.
_EXACT = 0.6
_EXACT_WITHIN = 0.2
_NAMED = 10.0
_NAMED_WITHIN = 0.5
# A record that shares no word with the question must be at least this close.
_LEAST_CLOSENESS = 0.25
_CANDIDATES = 50
_LOOKED_UP_AT_ONCE = 300
_LONGEST_CHAIN = 100


class Ranked(NamedTuple):
    stored: Stored
    score: float


class Ranking:
    def __init__(self, index: Lexical, question: Question, filters: Filters, closeness: Mapping[int, float]) -> None:
        """`closeness` is by content, the nearest first."""
        self._index, self._question, self._filters, self._closeness = index, question, filters, closeness
        self._matches: dict[int, Match] = {}
        self._scores: dict[int, float] = defaultdict(float)
        self._loaded: dict[int, Stored] = {}
        # Records that hold exactly what was asked for. A successor that does not hold it comes after them.
        self._exact: set[int] = set()
        self._placed: set[int] = set()
        self.has_word_match = False

    def best(self, count: int) -> list[Ranked]:
        self._score_words_and_meaning(count)
        self._score_exact_matches()
        self._score_names()
        leaders = heapq.nlargest(count, self._scores, key=lambda key: (self._scores[key], key))
        ordered: dict[int, float] = {}
        for leader in leaders:
            for key in self._with_successors(leader, 0):
                ordered.setdefault(key, self._scores[leader])
        return [Ranked(self._stored(key), score) for key, score in list(ordered.items())[:count]]

    def _score_words_and_meaning(self, count: int) -> None:
        closeness, wanted = self._closeness, count + _CANDIDATES
        by_words = self._index.matching(self._question.terms, self._filters, wanted)
        self.has_word_match = bool(by_words)
        most = by_words[0].score if by_words else 1.0
        nearest = next(iter(closeness.values()), 1 - _WORDS)
        by_meaning = self._nearest(wanted)
        for match in {match.key: match for match in (*by_meaning, *by_words)}.values():
            words = match.score / most
            # A record whose vectors are missing is taken to be as close as its words suggest.
            self._add(match, closeness.get(match.content, words * nearest) + _WORDS * words)

    def _nearest(self, wanted: int) -> list[Match]:
        """Of the records that pass the filters, so a narrow filter makes it look further."""
        near = takewhile(lambda content: self._closeness[content] >= _LEAST_CLOSENESS, self._closeness)
        matches: list[Match] = []
        while len(matches) < wanted and (batch := list(islice(near, _LOOKED_UP_AT_ONCE))):
            matches += self._index.among(batch, self._question.terms, self._filters)
        return matches

    def _score_exact_matches(self) -> None:
        question = self._question
        for identifier in question.identifiers:
            wanted = identifier.casefold()
            holders = [m for m in self._with_phrase(phrase_terms(identifier)) if wanted in self._all_text(m).casefold()]
            for match in holders:
                self._add(
                    match, _WORDS + _EXACT / len(holders) if question.is_one_word else _EXACT_WITHIN / len(holders)
                )
            self._exact.update(match.key for match in holders if question.is_one_word)
        if len(question.phrase) > 1 and not (question.is_one_word and self._exact):
            holders = self._with_phrase(question.phrase)
            for match in holders:
                self._add(match, _EXACT / len(holders))
            # A phrase from the title asks about the subject, on which the successor has the last word.
            if len(holders) == 1 and not set(question.phrase) <= set(phrase_terms(self._title(holders[0]))):
                self._exact.add(holders[0].key)

    def _score_names(self) -> None:
        for names, bonus in ((self._question.as_names, _NAMED), (self._question.names_within, _NAMED_WITHIN)):
            if matches := self._index.named(names, self._filters):
                self._exact = set() if bonus == _NAMED else self._exact
                self._exact.update(match.key for match in matches)
                for match in matches:
                    self._add(match, bonus)

    def _with_successors(self, key: int, depth: int) -> Iterator[int]:
        self._placed.add(key)
        summary, repo = self._stored(key).summary, self._stored(key).repo
        ids = summary.superseded_by if summary.status == "superseded" else summary.replaced_by
        found = self._index.named(ids, self._filters) if ids and depth < _LONGEST_CHAIN else []
        # Another project may have a record with the same id.
        successors = [m for m in found if m.key not in self._placed and self._index.stored(m.address).repo == repo]
        self._matches |= {match.key: match for match in successors}
        keys = sorted((match.key for match in successors), key=lambda one: -self._scores.get(one, 0))
        above = [one for one in keys if key not in self._exact or one in self._exact]
        for successor in above:
            yield from self._with_successors(successor, depth + 1)
        yield key
        yield from (successor for successor in keys if successor not in above)

    def _with_phrase(self, terms: list[str]) -> list[Match]:
        return self._index.with_phrase(terms, self._filters, _CANDIDATES) if terms else []

    def _add(self, match: Match, score: float) -> None:
        self._matches[match.key] = match
        self._scores[match.key] += score

    def _stored(self, key: int) -> Stored:
        if key not in self._loaded:
            self._loaded[key] = self._index.stored(self._matches[key].address)
        return self._loaded[key]

    def _title(self, match: Match) -> str:
        return self._stored(match.key).summary.title

    def _all_text(self, match: Match) -> str:
        self._matches[match.key] = match
        stored = self._stored(match.key)
        return "\n".join([stored.summary.title, stored.body, stored.text, *stored.summary.applies_to])
