"""Looks words up in every language at once, since teams mix them. A new language is a module and a name here."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import TypeVar

from kb.sources.documents.languages.language import Cue, Language, Role
from kb.sources.documents.words import fold, words

_MODULES = (
    "english",
    "french",
    "german",
    "spanish",
    "portuguese",
    "italian",
    "dutch",
    "polish",
    "swedish",
    "norwegian",
    "danish",
    "finnish",
    "czech",
    "russian",
    "ukrainian",
)
LANGUAGES: tuple[Language, ...] = tuple(import_module(f"{__name__}.{name}").LANGUAGE for name in _MODULES)

_Meaning = TypeVar("_Meaning")
_DECORATION = re.compile(r"^\W*(?:\d+(?:\.\d+)*|[IVX]+\.)\W*\s|\([^()]*\)|\{#[^{}]*\}|<[^<>]*>|:[a-z_]+:")
# Each process has its own acronym: "this OEP".
_OWN_SERIES = re.compile(r"(?<=\bthis )\w{1,2}(?:[ei]p|rfc|dr)\b", re.I)
_LONGEST_LABEL = 120


def _meanings(tables: Iterable[Mapping[_Meaning, str]]) -> dict[str, _Meaning]:
    """Where two languages spell a phrase alike, the earlier one decides."""
    meanings: dict[str, _Meaning] = {}
    for table in tables:
        for meaning, listed in table.items():
            for phrase in listed.split(","):
                meanings.setdefault(fold(phrase) + "*" * phrase.endswith("*"), meaning)
    return meanings


_ROLES = _meanings(language.labels for language in LANGUAGES)
STATUS_PHRASES = _meanings(language.statuses for language in LANGUAGES)


def role_of(label: str) -> Role | None:
    """What a heading or label announces. Of two joined labels, as in "Context and scope", the first counts."""
    return _role_of(label) if 0 < len(label) <= _LONGEST_LABEL else None


@lru_cache(maxsize=4096)
def _role_of(label: str) -> Role | None:
    label = _DECORATION.sub("", label)
    if role := _ROLES.get(fold(label)):
        return role
    # "Recommendation - Decision outcome" gives two names for one thing, and the second is the usual one.
    first, dash, second = label.partition(" - ")
    if dash and _role_of(first):
        return _role_of(second) or _role_of(first)
    parts = fold(re.sub("[&/,]", " and ", label)).split()
    for length in range(min(len(parts), 4), 0, -1):
        opening = " ".join(parts[:length])
        joined = length < len(parts) <= length + 5 and parts[length] in phrases("and")
        if role := _ROLES.get(opening + "*") or (_ROLES.get(opening) if joined else None):
            return role
    return None


@cache
def phrases(cue: Cue) -> frozenset[str]:
    return frozenset(_meanings({cue: language.cues[cue]} for language in LANGUAGES if cue in language.cues))


@cache
def cue_pattern(cue: Cue) -> re.Pattern[str]:
    """Finds the cue's phrases in folded text."""
    return any_of(phrases(cue))


def any_of(folded_phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(folded_phrases, key=lambda phrase: (-len(phrase), phrase))
    return re.compile(rf"\b(?:{'|'.join(longest_first)})\b")


def has_cue(cue: Cue, text: str) -> bool:
    return cue_pattern(cue).search(fold(text)) is not None


def opens_with(cue: Cue, text: str) -> bool:
    return cue_pattern(cue).match(fold(text[:_LONGEST_LABEL])) is not None


def says_nothing(text: str) -> bool:
    """Whether a value is empty, or only stands in for one, as "N/A" does."""
    folded = fold(text)
    return not folded or folded in phrases("nothing")


def telling_words(text: str) -> list[str]:
    """The words left without numbers, small words, and those by which a document calls itself."""
    small = phrases("filler") | phrases("itself") | phrases("and")
    return [word for word in words(_OWN_SERIES.sub("", text)) if word.isalpha() and word not in small]
