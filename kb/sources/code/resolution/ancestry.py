"""The order in which a class's ancestors are searched."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def linearised(lineages: Sequence[Sequence[T]]) -> list[T]:
    """Left to right and depth first, except that a shared ancestor comes after all that inherit from it."""
    backwards = (ancestor for lineage in reversed(lineages) for ancestor in reversed(lineage))
    return list(dict.fromkeys(backwards))[::-1]
