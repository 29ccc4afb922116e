"""Chooses the pairs that are worth comparing. Their number grows with the items, not with their square."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from kb.index.embedders.embedder import Vectors

# Of the items that share a key, each is compared with this many of those that follow it.
WINDOW = 12
_STRONGEST = 12


def neighbours(projects: Sequence[str], keys: Sequence[Iterable[Hashable]]) -> list[tuple[int, int]]:
    """Pairs of positions, from two projects, that share a key. Put like items next to each other first."""
    buckets: dict[Hashable, list[int]] = defaultdict(list)
    for position, its_keys in enumerate(keys):
        for key in set(its_keys):
            buckets[key].append(position)
    pairs: set[tuple[int, int]] = set()
    for bucket in buckets.values():
        for one, nearest in _with_nearest_strangers(bucket, projects):
            pairs.update((one, other) for other in nearest)
    return sorted(pairs)


def strongest_axes(vector: Vectors) -> list[tuple[int, bool]]:
    """Close vectors very likely share one of these, so they can be looked up like words."""
    return [(int(axis), bool(vector[axis] > 0)) for axis in np.argsort(-np.abs(vector), kind="stable")[:_STRONGEST]]


def _with_nearest_strangers(bucket: list[int], projects: Sequence[str]) -> Iterable[tuple[int, list[int]]]:
    """A run of items from one project is stepped over, or a word in all its titles would hide the other projects."""
    after_run = [len(bucket)] * len(bucket)
    for index in range(len(bucket) - 2, -1, -1):
        is_same = projects[bucket[index]] == projects[bucket[index + 1]]
        after_run[index] = after_run[index + 1] if is_same else index + 1
    for one, start in zip(bucket, after_run, strict=True):
        yield one, [other for other in bucket[start : start + WINDOW] if projects[other] != projects[one]]
