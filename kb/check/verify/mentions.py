"""Finds the names of technologies in a sentence."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from kb.check.verify.technologies import Name, Technology, key_of

_LONGEST_NAME = 4
_WORD = re.compile(r"@?[^\W_]+(?:[-_./][^\W_]+)*")


class Mention(NamedTuple):
    technology: Technology
    start: int
    end: int
    # Nothing in how it is written tells it from an ordinary word.
    is_doubtful: bool


def mentions_in(text: str, names: Mapping[str, Name]) -> Iterator[Mention]:
    words, reached = list(_words(text, names)), 0
    keys = [key_of(text[start:end]) for start, end in words]
    for index, (start, _) in enumerate(words):
        # A run's key is those of its words, joined.
        runs = list(accumulate(keys[index : index + _LONGEST_NAME]))
        if start < reached or not any(map(names.__contains__, runs)):
            continue
        for key, (_, end) in reversed(list(zip(runs, words[index : index + _LONGEST_NAME], strict=True))):
            written = text[start:end]
            if (name := names.get(key)) and not re.search(r"[^\w@./ -]|[./] ", written):
                is_marked = (
                    text[start - 1 : start] == "`" == text[end : end + 1] or not written.replace(" ", "").isalpha()
                )
                is_proper = not written[1:].islower() or (written[0].isupper() and index > 0)
                is_sure = is_marked or (is_proper and bool(name.technology.family))
                yield Mention(name.technology, start, end, name.is_ordinary_word and not is_sure)
                reached = end
                break


def _words(text: str, names: Mapping[str, Name]) -> Iterator[tuple[int, int]]:
    """A slash may join two names, as in "Redux/MobX", or be a part of one."""
    for word in _WORD.finditer(text):
        parts = list(re.finditer("[^/]+", word[0])) if "/" in word[0] else []
        if parts and key_of(word[0]) not in names and all(key_of(part[0]) in names for part in parts):
            yield from ((word.start() + part.start(), word.start() + part.end()) for part in parts)
        else:
            yield word.span()
