"""Decides which ledger entry each found decision is, so that an id outlives a new title or a new file name."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

from kb.records.likeness import SIMILAR, likeness, samples, sketch
from kb.records.types import LedgerEntry
from kb.sources.documents import FoundDecision, Place


class _Clues(NamedTuple):
    place: Place
    title: str
    sketch: str


class _Test(NamedTuple):
    keys: Callable[[_Clues], Iterable[Hashable]]
    least_likeness: float


# The place alone is the weakest evidence, because renumbering puts one decision where another used to be.
_TESTS = (
    _Test(lambda clues: [clues.place], SIMILAR),
    _Test(lambda clues: [clues.title.casefold()], 0),
    _Test(lambda clues: samples(clues.sketch), SIMILAR),
    _Test(lambda clues: [clues.place], 0),
)


def sketch_of(found: FoundDecision) -> str:
    """Of the passages that a record keeps, since a whole document may be mostly its template."""
    return sketch("\n".join([found.decision, found.why, *found.rejected]))


def place_of(entry: LedgerEntry) -> Place:
    return Place(entry.source.path, entry.source.anchor)


def recognise(decisions: list[FoundDecision], entries: Mapping[str, LedgerEntry]) -> dict[Place, str]:
    """The id of each decision that the ledger knows."""
    # Where two clones gave one source two ids, the dismissed one wins, so that the dismissal holds.
    ordered = sorted(entries.values(), key=lambda entry: (entry.dismissed is not None, entry.id))
    unmoved = {(place_of(entry), entry.title): entry.id for entry in ordered}
    ids = {found.place: record_id for found in decisions if (record_id := unmoved.get((found.place, found.title)))}
    taken = set(ids.values())
    old = {entry.id: _Clues(place_of(entry), entry.title, entry.sketch) for entry in ordered if entry.id not in taken}
    new = {f.place: _Clues(f.place, f.title, sketch_of(f)) for f in decisions if old and f.place not in ids}
    for test in _TESTS:
        for place, record_id in _likely_pairs(test, new, old):
            if place in new and record_id in old:
                ids[place] = record_id
                del new[place], old[record_id]
    return ids


def _likely_pairs(test: _Test, new: Mapping[Place, _Clues], old: Mapping[str, _Clues]) -> list[tuple[Place, str]]:
    """The pairs that share a key and are alike enough, the most alike first."""
    ids_by_key = defaultdict(list)
    for record_id, clues in old.items():
        for key in test.keys(clues):
            ids_by_key[key].append(record_id)
    scored = [
        (-score, place, record_id)
        for place, clues in new.items()
        for record_id in {record_id for key in test.keys(clues) for record_id in ids_by_key.get(key, ())}
        if (score := likeness(clues.sketch, old[record_id].sketch)) >= test.least_likeness
    ]
    return [(place, record_id) for _, place, record_id in sorted(scored)]
