"""Names a concept, and picks its key terms, from the words that its members share."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

from kb.base.text import clipped
from kb.pipeline.concepts.vocabulary import Vocabulary, words_in

Phrase = tuple[str, ...]

_LONGEST_PHRASE = 3
_MOST_TAGS = 6
# What a phrase counts for in a member that has it only in its text.
_IN_PROSE = 0.4
_NEARLY_AS_GOOD = 0.9


class Wording:
    def __init__(self, members: Sequence[str], vocabulary: Vocabulary) -> None:
        self._members, self._vocabulary = sorted(members), vocabulary
        self._spellings: dict[Phrase, Counter[str]] = defaultdict(Counter)
        self._support: dict[Phrase, dict[str, float]] = defaultdict(dict)
        for member in self._members:
            header = vocabulary.records[member].header
            texts = {vocabulary.prose[member]: _IN_PROSE, ", ".join(header.tags): _IN_PROSE * 2, header.title: 1.0}
            for text, weight in texts.items():
                for phrase, spelling in _phrases(text):
                    self._support[phrase][member] = weight
                    self._spellings[phrase][spelling] += 1
        shared = filter(self._is_key, self._support)
        self._ranked = sorted(shared, key=lambda phrase: (-self._score(phrase), phrase))

    def name(self, taken: Container[str]) -> str:
        """`taken` has the other concepts' names, in lower case."""
        phrases = list(self._distinct())
        if not phrases:
            return clipped(self._vocabulary.records[self._members[-1]].header.title, 80)
        first, *others = phrases
        name = self._spelt(first)
        is_tied = len(first) == 1 and others and self._score(others[0]) >= _NEARLY_AS_GOOD * self._score(first)
        if others and ((is_tied and not self._spelt(others[0]).islower()) or name.lower() in taken):
            name = f"{name} and {self._spelt(others[0])}"
        return name[0].upper() + name[1:] if name.split()[0].islower() else name

    @property
    def key_terms(self) -> list[str]:
        phrases = list(self._distinct())[:_MOST_TAGS]
        return [self._spelt(phrase) for phrase in phrases if self._score(phrase) >= self._score(phrases[0]) / 3]

    def _is_key(self, phrase: Phrase) -> bool:
        support = self._support[phrase]
        if all(map(self._vocabulary.is_weak, phrase)):
            return False
        return len(support) > (1 if max(support.values()) > _IN_PROSE else 2)

    def _distinct(self) -> Iterator[Phrase]:
        used: set[str] = set()
        for phrase in self._ranked:
            if used.isdisjoint(phrase):
                used.update(phrase)
                yield phrase

    def _score(self, phrase: Phrase) -> float:
        support, rarities = self._support[phrase], [self._vocabulary.rarity(term) for term in phrase]
        in_titles = 1 if max(support.values()) > _IN_PROSE else 0.5
        return round(sum(support.values()) * in_titles * float(sum(rarities) ** 0.5), 6)

    def _spelt(self, phrase: Phrase) -> str:
        """Its commonest form. That has capitals only if it is never written without, as they may be a title's."""
        spellings = self._spellings[phrase]
        forms = Counter(spelling.lower() for spelling in spellings.elements())
        form = min(forms, key=lambda one: (-forms[one], one))
        words = zip(phrase, form.split(), strict=True)
        return " ".join(self._cased(term, word) for term, word in words)

    def _cased(self, term: str, word: str) -> str:
        spellings = self._spellings[term,]
        written = [spelling for spelling in spellings if spelling.lower() == word]
        commonest = min(written, key=lambda one: (-spellings[one], one))
        return word if commonest.istitle() and any(map(str.islower, spellings)) else commonest


def _phrases(text: str) -> Iterator[tuple[Phrase, str]]:
    words = words_in(text)
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if not words[end - 1][1]:
                break
            yield tuple(term for _, term in words[start:end]), " ".join(word for word, _ in words[start:end])
