"""Tells whether two texts are much the same, from a fingerprint short enough to keep in the ledger."""

import hashlib
import re
from itertools import pairwise

_SAMPLES = 24
_LETTERS = 5
_FEWEST_PAIRS = 8
SIMILAR = 0.6


def sketch(text: str) -> str:
    """The smallest hashes of the text's word pairs. A text too short to be told from others has none."""
    words = re.findall(r"\w+", text.casefold())
    hashes = {hashlib.sha256(f"{one} {two}".encode()).hexdigest()[:_LETTERS] for one, two in pairwise(words)}
    return "".join(sorted(hashes)[:_SAMPLES]) if len(hashes) >= _FEWEST_PAIRS else ""


def samples(fingerprint: str) -> set[str]:
    return {fingerprint[start : start + _LETTERS] for start in range(0, len(fingerprint), _LETTERS)}


def likeness(one: str, other: str) -> float:
    """An estimate of the share of word pairs that two sketched texts have in common."""
    ours, theirs = samples(one), samples(other)
    drawn = sorted(ours | theirs)[:_SAMPLES]
    return sum(sample in ours and sample in theirs for sample in drawn) / len(drawn) if drawn else 0.0
