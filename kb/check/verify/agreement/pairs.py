"""Picks the pairs of records that may be about the same thing."""

import datetime
import re
from collections.abc import Container, Iterator

from kb.base.progress import Progress
from kb.check.verify.agreement.positions import Position, subject_of
from kb.check.verify.agreement.rivals import families_of
from kb.index.catalog import Catalog
from kb.index.shortlist import Shortlist
from kb.records.summary import Summary

Pair = tuple[Position, Position]

_COMPARED = 8
_EFFORT = 200
# Folders that say what a file is, or when it was written, and not what it governs.
_FILING = re.compile(
    r"[._]?(?:doc|docs|documentation|adrs?|rfcs?|design|.*(?:decision|architecture).*|accepted|proposed|\d.*)", re.I
)


def near_pairs(catalog: Catalog, progress: Progress, among: Container[str] | None = None) -> Iterator[Pair]:
    """The older comes first. With `among`, only the pairs that one of those records takes part in."""
    positions = [
        Position(summary, catalog.snapshot.records[record_id].body)
        for record_id, summary in sorted(catalog.headers.items())
        if summary.is_the_teams and summary.current and summary.change != "removed"
    ]
    shortlist, seen = Shortlist[Position](_COMPARED + 1, _EFFORT), set()
    for position in positions:
        shortlist.add(_keys(position), position)
    for position in progress([one for one in positions if among is None or one.id in among], "Comparing records"):
        for other in shortlist.near(_keys(position)):
            ids = frozenset({position.id, other.id})
            if other is not position and ids not in seen and _are_comparable(position.summary, other.summary):
                seen.add(ids)
                yield (position, other) if _age(position) < _age(other) else (other, position)


def _keys(position: Position) -> set[str]:
    """Its terms, and its title but for the products, as one. That is rare even where each of the words is common."""
    question = sorted(term for term in subject_of(position.title) if not families_of(frozenset({term})))
    return {*position.topic, f"? {question}", *(f"! {family}" for family in families_of(position.topic))}


def _are_comparable(one: Summary, other: Summary) -> bool:
    if one.kind != other.kind or one.id in other.supersedes or other.id in one.supersedes:
        return False
    if one.services and other.services and not set(one.services) & set(other.services):
        return False
    return all(ours == theirs for ours, theirs in zip(_home(one), _home(other), strict=False))


def _home(summary: Summary) -> list[str]:
    """The part of a monorepo in which it was written down. Two parts may each choose for themselves."""
    path = next((source.path for source in summary.sources if source.is_file), "")
    return [folder for folder in path.split("/")[:-1] if not _FILING.fullmatch(folder)]


def _age(position: Position) -> tuple[datetime.date, str, str]:
    """Not the day on which git first saw it, which a shallow clone does not know."""
    summary = position.summary
    return summary.date or datetime.date.min, next((source.place for source in summary.sources), ""), summary.id
