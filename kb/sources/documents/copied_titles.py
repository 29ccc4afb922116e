"""Finds the records that were begun as a copy of a neighbour, and still have its heading."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from kb.sources.documents.found import Place
from kb.sources.documents.names import name_of
from kb.sources.documents.paths import shelf
from kb.sources.documents.reading import Entry
from kb.sources.documents.words import fold, words

# Shorter words are mostly "use" and "the". Comparing no more than this lets "caching" match "cache".
_TELLING_LETTERS = 4


def is_unrelated(title: str, subject: str) -> bool:
    """Whether the subject in a file's name says something that has nothing in common with the title."""
    named = [word for word in words(subject) if word.isalpha()]
    telling = [word for word in named if len(word) >= _TELLING_LETTERS] or named
    stems = {word[:_TELLING_LETTERS] for word in words(title)}
    return bool(telling) and all(word[:_TELLING_LETTERS] not in stems for word in telling)


def copies_among(entries: Mapping[Place, Entry]) -> Iterator[tuple[Place, Place]]:
    """Each copy with its original: the first whose name fits the heading, or else the first of all."""
    namesakes = defaultdict(list)
    for place in sorted(place for place in entries if not place.anchor):
        namesakes[shelf(place.path), fold(entries[place].title)].append(place)
    for places in (places for places in namesakes.values() if len(places) > 1):
        original = next((place for place in places if not entries[place].title_by_name), places[0])
        for place in places:
            if entries[place].title_by_name and _subject(place) != _subject(original):
                yield place, original


def _subject(place: Place) -> str:
    return fold(name_of(place.path).subject)
