"""The terms that set each record apart from the others, and which records they bring close."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from kb.index.claims import generic_terms
from kb.index.passages import plain
from kb.index.shortlist import Shortlist
from kb.index.terms import phrase_terms, small_terms
from kb.records.fields import REJECTED
from kb.records.parsing import Record
from kb.records.summary import Summary

Links = dict[str, dict[str, float]]

# How any decision may be worded, whatever it is about.
_EMPTY = """
    accept add adr allow alternative approach architectural architecture avoid based between both change chosen combine
    con consider create current default define design different disable document enable enhancement existing first
    following implement implementation improve initial introduce kep like main more multiple new no non option out
    outline over part pep per pro proposal propose provide record remove rfc same separate set simple single solution
    see below above specific stop strategy support two up way well within without work
    au aux avec ce dans de des du en est et il la le les lieu ne nous ou par pas plutot pour que qui sont sur un une
    utilisation utiliser das der die ein eine fur ist mit nicht und von wir zu com como con da del el las los para por
    se um uma una usar
"""
_MODIFIERS = frozenset(phrase_terms("core cross external internal long multi open private public short standard"))
_TITLE_WEIGHT = 3.0
_TAG_WEIGHT = 2.0
_DOUBT_OF_ONE_WORD = 0.3
_TRUST_BY_TITLES = (0.3, 0.8, 1.0)
_BODY_LETTERS = 1200
_KEPT_TERMS = 30
_NEIGHBOURS = 16
_EFFORT = 300
# So that in a small log, a term is not taken for common because two of three records have it.
_FEWEST_RECORDS = 20


class Vocabulary:
    """It goes by words, not vectors, so that every clone groups alike, whichever model it has."""

    def __init__(self, records: Mapping[str, Record], headers: Mapping[str, Summary]) -> None:
        self.records, self.headers = records, headers
        self.prose = {key: _prose(record.body) for key, record in records.items()}
        self._headings = {key: set(terms_in(" ".join([one.title, *one.tags]))) for key, one in headers.items()}
        self._counts = {key: self._counted(key) for key in records}
        self._uses = Counter(term for counts in self._counts.values() for term in counts)
        self.weights = {key: self._weighted(counts) for key, counts in self._counts.items()}

    def rarity(self, term: str) -> float:
        return math.log((max(len(self.records), _FEWEST_RECORDS) + 1) / max(self._uses[term], 2))

    def is_weak(self, term: str) -> bool:
        """It may be a part of a name, but is none by itself: a modifier, or a word that many records have."""
        return term in _MODIFIERS or self._uses[term] > max(len(self.records), _FEWEST_RECORDS * 2) / 3

    @cached_property
    def links(self) -> Links:
        """How near each record is to its nearest ones. A successor is as near as can be."""
        shortlist, links = Shortlist[str](_NEIGHBOURS, _EFFORT), Links({key: {} for key in self.records})
        for key in sorted(self.records):
            shortlist.add(self._telling(key), key)
        for key in self.records:
            for other in shortlist.near(self._telling(key)):
                if other != key and other not in links[key]:
                    links[key][other] = links[other][key] = self._link(key, other)
        for key, record in self.records.items():
            for replaced in (links.keys() & record.header.supersedes) - {key}:
                links[key][replaced] = links[replaced][key] = 1.0
        return links

    def _link(self, one: str, other: str) -> float:
        """Their cosine, less where it rests on one word, or on words that neither title has."""
        ours, theirs = self.weights[one], self.weights[other]
        parts = {term: ours[term] * theirs[term] for term in (ours.keys() & theirs.keys()) - _MODIFIERS}
        titles = sum(not self._headings[key].isdisjoint(parts) for key in (one, other))
        cosine = math.fsum(parts.values()) - _DOUBT_OF_ONE_WORD * max(parts.values(), default=0)
        return round(cosine * _TRUST_BY_TITLES[titles], 6)

    def _telling(self, record_id: str) -> list[str]:
        return [term for term in self.weights[record_id] if self._uses[term] > 1][: _KEPT_TERMS // 3]

    def _counted(self, record_id: str) -> dict[str, float]:
        header = self.records[record_id].header
        counts = {term: min(count, 3) ** 0.5 for term, count in Counter(terms_in(self.prose[record_id])).items()}
        for weight, text in ((_TITLE_WEIGHT, header.title), (_TAG_WEIGHT, " ".join(header.tags))):
            for term in set(terms_in(text)):
                counts[term] = counts.get(term, 0) + weight
        return counts

    def _weighted(self, counts: Mapping[str, float]) -> dict[str, float]:
        weights = sorted((-count * self.rarity(term), term) for term, count in counts.items())[:_KEPT_TERMS]
        length = math.hypot(*(weight for weight, _ in weights))
        return {term: -weight / length for weight, term in weights}


def words_in(text: str) -> list[tuple[str, str]]:
    """Each word as it is written, with its term. That is empty for a word that tells nothing, and for punctuation."""
    return [pair for word in re.findall(r"\w+(?:\+\+|#)?|[^\w\s-]| - ", text) for pair in _analysed(word)]


def terms_in(text: str) -> Iterable[str]:
    return (term for _, term in words_in(text) if term)


def _prose(body: str) -> str:
    return plain(re.sub(r"(?m)^## .*", "", body.partition(REJECTED)[0][:_BODY_LETTERS]))


@cache
def _analysed(word: str) -> list[tuple[str, str]]:
    terms = phrase_terms(word)
    if len(terms) > 1:
        parts = word.split("_")
        return [pair for part in parts for pair in _analysed(part)] if len(parts) > 1 else [(one, one) for one in terms]
    tells = terms and len(terms[0]) > 1 and not terms[0].isdigit() and terms[0] not in _empty_terms()
    return [(word, terms[0] if tells else "")]


@cache
def _empty_terms() -> frozenset[str]:
    return frozenset(phrase_terms(_EMPTY)) | small_terms() | (generic_terms() - set(phrase_terms("storage migrate")))
