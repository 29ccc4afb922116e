"""Estimates tokens from above, since the reader's tokenizer is unknown."""

import math
import re
from functools import lru_cache
from pathlib import Path

# Every common tokenizer has one token for each of these, with or without a space before it.
_COMMON = frozenset(Path(__file__).with_name("common_words.txt").read_text("ascii").split())
_PIECE = re.compile(r' ?[A-Za-z]+|":"|","|":|,"| ?[!-/:-@\[-`{-~]|[^A-Za-z]')
_HARD_TO_JOIN = re.compile(r"[A-Zjqxz]|(?<=[^aeiou]{2})[^aeiou]|(?<=[aeiou])[aeiou]")
_MARGIN = 1.1


def estimate(text: str) -> int:
    return math.ceil(sum(map(_cost, _PIECE.findall(text))) * _MARGIN)


@lru_cache(maxsize=20_000)
def _cost(piece: str) -> float:
    """Any other word is taken to be nonsense, at two letters a token or fewer. No token is less than a byte."""
    word = piece.lstrip(" ") or piece
    if not word.isascii():
        return len(word.encode(errors="replace"))
    if word in _COMMON:
        return 1
    if not word.isalpha():
        return 1 + (len(word) > 2)
    return min(len(word), 0.4 + 0.45 * (len(word) + len(_HARD_TO_JOIN.findall(word))))
