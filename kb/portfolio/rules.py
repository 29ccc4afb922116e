"""The mechanical pass: what two items' names, terms, technologies and vectors say of them."""

import re
from functools import lru_cache
from typing import NamedTuple

from kb.index.claims import Claim, claim_in
from kb.index.terms import name_words, phrase_terms, question_terms
from kb.portfolio.digest import Item
from kb.portfolio.links import LinkKind, LinkOrigin
from kb.portfolio.mentions import named_in
from kb.sources.stack import Named

# Shares of terms or technologies, and cosines, from which two items are linked.
_SHARED = 0.6
_NOT_FAR = 0.4
_CLOSE = 0.7
_CLOSE_WITH_A_WORD = 0.52
_ALIKE = 0.85
_LEAST_TECHNOLOGIES = 3
# Many unlike decisions name the platform that they are made on.
_PLATFORMS = ("Cloud", "Infrastructure")
_ENDING = re.compile(r"(?<=\w\w)[-_ ]?(?:service|svc)$", re.IGNORECASE)
# Any project may have a part of such a name.
_ANYTHING = "app api backend main root server service web worker src core common test docs script db database"


class Profiled(NamedTuple):
    """An item with what it is compared by."""

    item: Item
    claim: Claim
    # Its title's terms, less the technologies' names: what it is a choice for.
    question: frozenset[str]
    key_terms: frozenset[str]
    # The technologies that its title takes up.
    chosen: frozenset[Named]
    # `product-catalog` and `productcatalog` are one name.
    name: str

    @property
    def keys(self) -> list[str]:
        names = [*self.item.technologies, *self.item.refuses]
        wholes = [self.name, " ".join(sorted(self.claim.terms))]
        return [*filter(None, wholes), *self.key_terms, *(f"technology {name}" for name in names)]


class Match(NamedTuple):
    kind: LinkKind
    score: float
    origin: LinkOrigin
    evidence: str


def profiled(item: Item) -> Profiled:
    title = name_words(_ENDING.sub("", item.title.rpartition("/")[2])) if item.is_part else item.title
    claim = claim_in("" if item.is_part and title in _ANYTHING.split() else title)
    names = " ".join(named_in(title).values())
    question = claim.terms.difference(question_terms(names))
    # PostgreSQL is one word, and not also "Postgre" and "SQL".
    whole = question | claim.terms.intersection(phrase_terms(title))
    tags = phrase_terms(" ".join(item.tags)) if item.kind == "concept" else ()
    chosen = frozenset(named for named in named_in(title) if named.name in item.technologies)
    name = "".join(phrase_terms(claim.text.replace(" ", "")))
    return Profiled(item, claim, question, whole.union(tags), chosen, name)


def are_comparable(one: Item, other: Item) -> bool:
    """Like goes with like."""
    if one.is_part or other.is_part:
        return one.kind == other.kind or {one.kind, other.kind} == {"service", "package"}
    return (one.kind == "concept") == (other.kind == "concept")


def match_of(one: Profiled, other: Profiled, cosine: float | None) -> Match | None:
    if one.item.is_part:
        return _parts(one, other)
    return _disagreement(one, other) or _by_words(one, other, cosine) or _by_vectors(one, other, cosine)


def overlap(one: frozenset[str] | set[str], other: frozenset[str] | set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def _parts(one: Profiled, other: Profiled) -> Match | None:
    ours, theirs = one.item.technologies, other.item.technologies
    both = f"both use {', '.join(sorted(ours & theirs))}"
    if one.name and one.name == other.name:
        return Match("same", 1.0, "name", "the same name")
    if one.item.kind in ("datastore", "queue"):
        return Match("related", 0.6, "technology", both) if ours & theirs else None
    if len(ours & theirs) >= _LEAST_TECHNOLOGIES and (share := overlap(ours, theirs)) >= _SHARED:
        return Match("related", 0.7 * share, "technology", both)
    return None


def _disagreement(one: Profiled, other: Profiled) -> Match | None:
    ours, theirs = one.item, other.item
    if not (ours.kind == theirs.kind == "decision" and ours.is_settled and theirs.is_settled):
        return None
    if one.claim.terms and one.claim.terms == other.claim.terms and one.claim.is_denial != other.claim.is_denial:
        return Match("different", 0.9, "terms", "one title denies what the other says")
    is_one_question = overlap(one.question, other.question) >= _SHARED
    for chosen, chooser, refuser in ((one.chosen, ours, theirs), (other.chosen, theirs, ours)):
        names = {named.name for named in chosen}.intersection(refuser.refuses)
        if names and (is_one_question or not (one.question and other.question)):
            evidence = f"{chooser.project} chose {min(names)}, which {refuser.project} turned down"
            return Match("different", 0.8, "technology", evidence)
    if is_one_question and not (ours.technologies & theirs.technologies):
        for first in sorted(one.chosen):
            if second := next((named for named in sorted(other.chosen) if named.area == first.area), None):
                evidence = f"{ours.project} chose {first.name}, and {theirs.project} chose {second.name}"
                return Match("different", 0.8, "technology", evidence)
    return None


def _by_words(one: Profiled, other: Profiled, cosine: float | None) -> Match | None:
    if one.claim.terms and one.claim.terms == other.claim.terms:
        return Match("related" if one.claim.differs_from(other.claim) else "same", 1.0, "name", "the same title terms")
    if cosine is not None and cosine < _NOT_FAR:
        return None
    shared = one.key_terms & other.key_terms
    if len(shared) > 1 and (share := overlap(one.key_terms, other.key_terms)) >= _SHARED:
        return Match("related", share, "terms", f"both say {_as_written(shared, one.item)}")
    if names := [named.name for named in one.chosen & other.chosen if named.area not in _PLATFORMS]:
        return Match("related", 0.6, "technology", f"both take up {min(names)}")
    return None


def _by_vectors(one: Profiled, other: Profiled, cosine: float | None) -> Match | None:
    shared = one.key_terms & other.key_terms
    # A technology's name alone draws two vectors together, whatever they say of it.
    has_a_word = shared - (one.claim.terms - one.question)
    if cosine is None or cosine < (_CLOSE_WITH_A_WORD if has_a_word else _CLOSE):
        return None
    words = f", and both say {_as_written(shared, one.item)}" if shared else ""
    is_same = cosine >= _ALIKE and not one.claim.differs_from(other.claim)
    return Match("same" if is_same else "related", cosine, "vectors", f"close in meaning{words}")


def _as_written(terms: frozenset[str], item: Item) -> str:
    written = _words_by_term(" ".join([item.title, *item.tags]))
    return ", ".join(sorted({written.get(term, term) for term in terms}))


@lru_cache(maxsize=10_000)
def _words_by_term(text: str) -> dict[str, str]:
    return {term: word.lower() for word in re.findall(r"\w+", text) for term in question_terms(word)}
