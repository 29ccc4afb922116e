"""Finds the links among the items, and the near pairs that only a model could settle."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kb.base.text import clipped
from kb.index.embedders import Unavailable
from kb.index.text_vectors import TextVectors
from kb.portfolio.digest import Item
from kb.portfolio.folder import portfolio_cache
from kb.portfolio.links import Link, Pair, project_of
from kb.portfolio.neighbours import neighbours, strongest_axes
from kb.portfolio.rules import Match, are_comparable, match_of, overlap, profiled

# For one item. Without them, a choice that 100 projects share would be 4,950 links.
_MOST_LINKS = 6
_MOST_LINKS_TO_A_PROJECT = 2
_MOST_QUESTIONS = 2
# The cosine, or else the share of terms, from which a pair is worth a model's call.
_NEAR = 0.45
_NEAR_BY_WORDS = 0.3
_EMBEDDED_LETTERS = 200
_NAME_LETTERS = 80


class Near(NamedTuple):
    one: Item
    other: Item

    @property
    def pair(self) -> Pair:
        return self.one.reference, self.other.reference

    @property
    def unverified(self) -> bool:
        return self.one.unverified or self.other.unverified


@dataclass
class Matching:
    links: list[Link] = field(default_factory=list)
    near: list[Near] = field(default_factory=list)
    compared: int = 0
    # Why no vectors were used.
    without_vectors: str | None = None


def match_items(items: Iterable[Item], *, dry: bool) -> Matching:
    """Items with the same terms are put next to each other, which `neighbours` needs."""
    linkable = (profiled(item) for item in items if item.kind != "profile")
    ordered = sorted(linkable, key=lambda one: (sorted(one.claim.terms), one.item.reference))
    result, vectors = Matching(), {}
    try:
        if pages := {position: one.item for position, one in enumerate(ordered) if not one.item.is_part}:
            texts = [f"{item.title}. {clipped(item.text, _EMBEDDED_LETTERS)}" for item in pages.values()]
            vectors = dict(zip(pages, TextVectors(portfolio_cache(), dry=dry).of(texts), strict=True))
    except Unavailable as error:
        result.without_vectors = error.message
    keys = [[*one.keys, *(strongest_axes(vectors[at]) if at in vectors else ())] for at, one in enumerate(ordered)]
    matches: list[tuple[Match, Near]] = []
    near: list[tuple[float, Near]] = []
    for first, second in neighbours([one.item.project for one in ordered], keys):
        one, other = ordered[first], ordered[second]
        if other.item.reference < one.item.reference:
            one, other = other, one
        if not are_comparable(one.item, other.item):
            continue
        result.compared += 1
        cosine = round(float(vectors[first] @ vectors[second]), 2) if first in vectors and second in vectors else None
        closeness = overlap(one.key_terms, other.key_terms) if cosine is None else cosine
        if match := match_of(one, other, cosine):
            matches.append((match, Near(one.item, other.item)))
        elif closeness >= (_NEAR_BY_WORDS if cosine is None else _NEAR) and not one.item.is_part:
            near.append((closeness, Near(one.item, other.item)))
    best = sorted(matches, key=lambda each: (each[0].kind != "different", -round(each[0].score, 2), each[1].pair))
    by_pair = {ends.pair: (ends, match) for match, ends in best}
    result.links = [link_between(*by_pair[pair]) for pair in _within(by_pair, _MOST_LINKS)]
    nearest = {ends.pair: ends for _, ends in sorted(near, key=lambda each: (-each[0], each[1].pair))}
    result.near = [nearest[pair] for pair in _within(nearest, _MOST_QUESTIONS)]
    return result


def link_between(ends: Near, match: Match) -> Link:
    return Link(
        name=clipped(min(ends.one.title, ends.other.title, key=len), _NAME_LETTERS),
        between=ends.pair,
        titles=(ends.one.title, ends.other.title),
        kind=match.kind,
        score=round(match.score, 2),
        origin=match.origin,
        evidence=(match.evidence,),
        unverified=ends.unverified,
    )


def _within(pairs: Iterable[Pair], most: int) -> list[Pair]:
    """The first pairs, for as long as both ends have room."""
    counts: Counter[str | Pair] = Counter()
    kept = []
    for one, other in pairs:
        limits: dict[str | Pair, int] = {one: most, other: most}
        limits |= dict.fromkeys([(one, project_of(other)), (other, project_of(one))], _MOST_LINKS_TO_A_PROJECT)
        if all(counts[key] < limit for key, limit in limits.items()):
            counts.update(limits.keys())
            kept.append((one, other))
    return kept
