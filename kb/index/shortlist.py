"""Picks the few items that are worth comparing with one, so that comparing all of them is not quadratic."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

_STEM_LETTERS = 5


class Shortlist(Generic[T]):
    def __init__(self, most: int, effort: int) -> None:
        """A look-up gives `most` items. It follows the rarest terms first, and stops after `effort` of their uses."""
        self._most, self._effort = most, effort
        self._items: list[T] = []
        self._sizes: list[int] = []
        self._by_stem: dict[str, list[int]] = defaultdict(list)

    def add(self, terms: Iterable[str], item: T) -> None:
        stems = _stems(terms)
        for stem in stems:
            self._by_stem[stem].append(len(self._items))
        self._items.append(item)
        self._sizes.append(len(stems))

    def near(self, terms: Iterable[str]) -> list[T]:
        stems, left = _stems(terms), self._effort
        shared: Counter[int] = Counter()
        for stem in sorted(stems & self._by_stem.keys(), key=lambda stem: (len(self._by_stem[stem]), stem)):
            if left <= 0:
                break
            shared.update(places := self._by_stem[stem][-left:])
            left -= len(places)
        ranked = ((-count / (len(stems) + self._sizes[place]), place) for place, count in shared.items())
        return [self._items[place] for _, place in heapq.nsmallest(self._most, ranked)]


def _stems(terms: Iterable[str]) -> set[str]:
    """A term with anything but letters in it is no word, and is kept whole."""
    return {term[:_STEM_LETTERS] if term.isalpha() else term for term in terms}
