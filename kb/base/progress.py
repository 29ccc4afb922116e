"""How long work tells a door how far it is."""

from collections.abc import Collection, Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, items: Collection[T], label: str, /) -> Iterable[T]:
        """Yields the items, and may show how many have been taken."""


def silently(items: Collection[T], label: str, /) -> Iterable[T]:
    return items
