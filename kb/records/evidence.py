"""Knows a piece of evidence again in a file that has changed since."""

import re
from collections.abc import Sequence

from kb.base.redaction import MASK

# Enough to outlast a formatter, a new port or another argument, and not to take one setting for its neighbour.
_WORDS_LEFT = 0.7


def lines_with(text: str, lines: Sequence[str]) -> list[int]:
    """The lines that could be the one that the redacted text was taken from, counted from 1."""
    exact = re.compile(".*?".join(map(re.escape, text.split(MASK))))
    return [number for number, line in enumerate(lines, 1) if text and exact.search(line)]


def lines_like(text: str, lines: Sequence[str]) -> list[int]:
    """Those lines, or else the ones that have most of its words."""
    if exact := lines_with(text, lines):
        return exact
    words = _words(text)
    shared = [len(words & _words(line)) for line in lines]
    most = max(shared, default=0)
    return [number for number, count in enumerate(shared, 1) if count == most >= max(1, _WORDS_LEFT * len(words))]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
