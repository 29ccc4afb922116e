"""Compares words regardless of letter case, accents and punctuation."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return WORD.findall(text.casefold())


def fold(text: str) -> str:
    return " ".join(words(text))


def slug(text: str) -> str:
    return "-".join(words(text))
