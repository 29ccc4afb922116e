"""A passage of code as the words in it. The model reads each word once, however many passages have it."""

import re
from collections import Counter
from pathlib import PurePosixPath

from kb.index.code.chunks import Chunk
from kb.index.terms import SMALL_WORDS

# Each word, with its weight.
Bag = Counter[str]

_NAME_WEIGHT = 4
_FILE_WEIGHT = 2
_LETTERS_READ = 4000
# Identifiers fall into their parts.
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]{2,24}|[A-Z]{2,24}(?![a-z])")
# Hashes and base64 would fill the vocabulary with noise.
_ENCODED = re.compile(r"(?<![A-Za-z\d+/])(?=[A-Za-z\d+/]{32})(?:[A-Za-z+/]*+\d++){4}[A-Za-z\d+/]*")


def words_in(text: str) -> list[str]:
    words = map(str.lower, _WORD.findall(_ENCODED.sub("", text[:_LETTERS_READ])))
    return [word for word in words if word not in SMALL_WORDS]


def bag_of(chunk: Chunk) -> Bag:
    name, file = words_in(chunk.symbol.name), words_in(PurePosixPath(chunk.symbol.path).stem)
    return Counter(words_in(chunk.text) + name * _NAME_WEIGHT + file * _FILE_WEIGHT)
