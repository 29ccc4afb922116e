"""Turns text into search terms, the same way for records and for questions."""

import re
import unicodedata
from functools import cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

_LONGEST_TERM_BYTES = 200

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, in which words are not set apart or carry their particles.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+"
_CAMEL_CASE = re.compile(r"(?<![A-Za-z])[A-Za-z]*?(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2})[A-Za-z]*")
_CAMEL_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SIGNED_NAME = re.compile(r"\b([A-Za-z])(\+\+|#)(?![A-Za-z#])")

# The words that ask, and the words that only hold a question together.
_QUESTION_WORDS = """
    a about after all also am an and any are as at be because been before being but by can could d did didn do does
    doesn don each ever for from get got had has have how i if in instead into is isn it its just ll m may me might
    must my no not now of on one only or other our own rather re s shall should so some still such t than that the their
    them then there these they this those to us ve was we were what when where whether which while who why will with
    would you your
"""
SMALL_WORDS = frozenset(_QUESTION_WORDS.split())


@cache
def analyzer() -> TextAnalyzer:
    # Marks belong to their word, or Indic scripts would fall apart at each vowel.
    builder = TextAnalyzerBuilder(Tokenizer.regex(r"[\p{L}\p{M}\p{N}]+"))
    for step in (Filter.remove_long(_LONGEST_TERM_BYTES), Filter.lowercase(), Filter.ascii_fold()):
        builder = builder.filter(step)
    return builder.filter(Filter.stemmer("english")).build()


def indexable(text: str) -> str:
    """The words in their order, so that phrases match, and then the pieces by which they can also be found."""
    text = unicodedata.normalize("NFKC", text)
    letters = "" if text.isascii() else " ".join("".join(re.findall(_UNSPACED, text)))
    return f"{_spaced(text)}\n{_camel_parts(text)}\n{letters}"


def phrase_terms(text: str) -> list[str]:
    return analyzer().analyze(_spaced(unicodedata.normalize("NFKC", text)))


def question_terms(question: str) -> list[str]:
    """The terms that carry a question's meaning. One made of nothing but small words keeps those."""
    terms = list(dict.fromkeys([*phrase_terms(question), *analyzer().analyze(_camel_parts(question))]))
    return [term for term in terms if term not in small_terms()] or terms


@cache
def small_terms() -> frozenset[str]:
    return frozenset(analyzer().analyze(_QUESTION_WORDS))


def name_words(name: str) -> str:
    """`Cart.addItem` and `cart/add_item` both read `cart add item`."""
    apart = _CAMEL_CASE.sub(lambda word: " ".join(_CAMEL_PART.findall(word[0])), name)
    return " ".join(re.findall(r"[^\W_]+", apart)).lower()


def _spaced(text: str) -> str:
    text = _SIGNED_NAME.sub(lambda name: f"{name[1]}{'sharp' if name[2] == '#' else 'plusplus'} ", text)
    return text if text.isascii() else re.sub(_UNSPACED, _pairs, text)


def _pairs(run: re.Match[str]) -> str:
    letters = run[0]
    return f" {' '.join(letters[start : start + 2] for start in range(max(1, len(letters) - 1)))} "


def _camel_parts(text: str) -> str:
    return " ".join(_CAMEL_PART.findall(" ".join(_CAMEL_CASE.findall(text))))
