"""Resolves what decisions say of replacing each other, from either side."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypeVar
from urllib.parse import unquote

from kb.sources.documents.found import Place, Remark
from kb.sources.documents.names import name_of
from kb.sources.documents.paths import folder_of, identity, shelf
from kb.sources.documents.reading import Entry, Reference
from kb.sources.documents.words import slug, words

_Key = TypeVar("_Key")
_DISCUSSION = re.compile(r"/(?:pull|issues|merge_requests|discussions)/\d")
_PAGE_ENDING = re.compile(r"(?:\.html)?/{0,9}$")


def find_predecessors(entries: Mapping[Place, Entry]) -> tuple[dict[Place, tuple[Place, ...]], list[Remark]]:
    """For each decision, those that it supersedes; and a warning for each reference that could mean several."""
    catalogue = _Catalogue(entries)
    edges: set[tuple[Place, Place]] = set()
    unclear: list[tuple[Place, Reference, list[Place]]] = []
    for place, entry in entries.items():
        for references, is_successor in ((entry.supersedes, True), (entry.superseded_by, False)):
            for reference in references:
                found = catalogue.resolve(place, reference)
                if len(found) == 1:
                    edges.add((place, found[0]) if is_successor else (found[0], place))
                elif found:
                    unclear.append((place, reference, found))
    predecessors: dict[Place, list[Place]] = defaultdict(list)
    for successor, predecessor in sorted(edges):
        predecessors[successor].append(predecessor)
    warnings = [
        _warning(place, reference, found)
        for place, reference, found in unclear
        if not any((place, other) in edges or (other, place) in edges for other in found)
    ]
    return {place: tuple(found) for place, found in predecessors.items()}, list(dict.fromkeys(warnings))


def _warning(place: Place, reference: Reference, found: list[Place]) -> Remark:
    names = " or ".join(f"{each.path}#{each.anchor}".rstrip("#") for each in found[:3])
    message = f'"{reference.text}" could mean {names}, so no supersession is recorded; link to the file'
    return Remark(place.path, message, reference.line)


class _Catalogue:
    """Each index is built when a reference first needs it."""

    def __init__(self, entries: Mapping[Place, Entry]) -> None:
        self._entries = entries

    def resolve(self, origin: Place, reference: Reference) -> list[Place]:
        candidates = ([place for place in found if place != origin] for found in self._lookups(origin, reference))
        return next(filter(None, candidates), [])

    def _lookups(self, origin: Place, reference: Reference) -> Iterator[list[Place]]:
        """The surest ways to find a decision first."""
        target = _PAGE_ENDING.sub("", unquote(reference.target).partition("#")[0])
        is_address = "://" in target
        if target and not _DISCUSSION.search(target):
            for path in (posixpath.join(folder_of(origin.path), target), target):
                yield self._by_identity.get(identity(posixpath.normpath(path).lstrip("/")), [])
            yield _nearest(origin, self._by_name.get(_last_part(target), []))
            if not is_address or reference.series:
                # The file may have been renumbered since.
                yield _nearest(origin, self._by_subject.get(slug(name_of(target).subject), []))
        if reference.number is not None and (reference.series or not is_address):
            yield self._numbered(origin, reference.series, reference.number)
        elif not is_address:
            yield _nearest(origin, self._by_name.get(slug(reference.text), []))
            yield _nearest(origin, self._by_subject.get(slug(reference.text), []))

    def _numbered(self, origin: Place, series: str, number: int) -> list[Place]:
        wanted = set(words(series)) - {"decision"} or set(words(self._entries[origin].series))
        same_number = self._by_number.get(number, [])
        # Most references stay in their folder, and a large repository has many decisions of each number.
        for places in (self._by_shelf_and_number.get((shelf(origin.path), number), []), same_number):
            if found := [place for place in places if self._is_in_series(place, wanted, origin)]:
                exact = [place for place in found if set(words(self._entries[place].series)) == wanted]
                return _nearest(origin, exact or found)
        return []

    def _is_in_series(self, place: Place, wanted: set[str], origin: Place) -> bool:
        series, own = set(words(self._entries[place].series)), self._entries[origin]
        if shelf(place.path) == shelf(origin.path):
            return wanted <= series or not series
        # A folder that also has the origin's own number counts for itself, so its numbers are not meant.
        twins = self._by_shelf_and_number.get((shelf(place.path), own.number), []) if own.number else []
        counts_apart = any(self._entries[twin].series == own.series for twin in twins)
        return bool(series) and wanted <= series and not (counts_apart and series == set(words(own.series)))

    @cached_property
    def _by_identity(self) -> dict[str, list[Place]]:
        return _grouped((identity(place.path), place) for place in self._entries if not place.anchor)

    @cached_property
    def _by_name(self) -> dict[str, list[Place]]:
        return _grouped((_last_part(place.path), place) for place in self._entries if not place.anchor)

    @cached_property
    def _by_subject(self) -> dict[str, list[Place]]:
        return _grouped(
            (subject, place)
            for place, entry in self._entries.items()
            for subject in {slug(entry.title), "" if place.anchor else slug(name_of(place.path).subject)} - {""}
        )

    @cached_property
    def _by_number(self) -> dict[int | None, list[Place]]:
        return _grouped((entry.number, place) for place, entry in self._entries.items())

    @cached_property
    def _by_shelf_and_number(self) -> dict[tuple[str, int | None], list[Place]]:
        return _grouped(((shelf(place.path), entry.number), place) for place, entry in self._entries.items())


def _grouped(pairs: Iterator[tuple[_Key, Place]]) -> dict[_Key, list[Place]]:
    groups: dict[_Key, list[Place]] = defaultdict(list)
    for key, place in pairs:
        groups[key].append(place)
    return groups


def _last_part(path: str) -> str:
    return slug(re.split("[/:]", identity(path))[-1])


def _nearest(origin: Place, places: list[Place]) -> list[Place]:
    """Those that share the most of their path with the origin, since each folder may count for itself."""
    if len(places) < 2:
        return places
    parts = origin.path.split("/")
    shared = {place: len(posixpath.commonprefix([parts, place.path.split("/")])) for place in places if place != origin}
    most = max(shared.values())
    return [place for place, count in shared.items() if count == most]
