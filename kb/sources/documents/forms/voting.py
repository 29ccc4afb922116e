"""Votes that one more document like the winner cannot overturn."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def commonest(values: Iterable[T], default: T) -> T:
    """Of equals, the first."""
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=default)


def usual_in_order(sequences: Sequence[Sequence[T]]) -> list[T]:
    """What more than half of the sequences have, each before those that it mostly precedes."""
    counts = Counter(item for sequence in sequences for item in dict.fromkeys(sequence))
    usual = [item for item, count in counts.items() if 2 * count > len(sequences)]
    orders = Counter(tuple(item for item in dict.fromkeys(sequence) if item in usual) for sequence in sequences)
    precedes: Counter[tuple[T, T]] = Counter()
    for order, count in orders.items():
        precedes.update({(one, later): count for place, one in enumerate(order) for later in order[place + 1 :]})
    return sorted(usual, key=lambda one: sum(precedes[other, one] > precedes[one, other] for other in usual))


def with_width(text: str, numbers: Sequence[str]) -> str:
    """Gives `${number}` the width to which the numbers are padded. Only a shorter number speaks against one."""
    padded = [len(digits) for digits in numbers if digits.startswith("0")]
    width = commonest(padded, 0)
    is_padded = padded.count(width) > sum(0 < len(digits) < width for digits in numbers)
    return text.replace("${number}", f"${{number:{width}}}") if is_padded and width > 1 else text
