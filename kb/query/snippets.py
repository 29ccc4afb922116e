"""Picks the few lines of a record that show why it was found."""

import re
from collections.abc import Sequence

from kb.index.lexical import Stored
from kb.index.passages import plain
from kb.index.terms import phrase_terms
from kb.query.question import Question

_LETTERS = 280
_LEAD_IN = 80
_SECTION = re.compile(r"^## (.*)\n+", re.MULTILINE)


def snippet(stored: Stored, question: Question, rarest_first: Sequence[str]) -> str:
    """The record's own words answer best. The source is quoted where only it holds what was asked for."""
    body = plain(_SECTION.sub(r"\1:\n", stored.body))
    for exact in (*question.identifiers, *([question.text] if len(question.phrase) > 1 else ())):
        if quoted := around(exact, body) or (
            exact.casefold() not in stored.summary.title.casefold() and around(exact, stored.text)
        ):
            return quoted
    in_record = set(phrase_terms(f"{stored.summary.title} {body}"))
    if not in_record.intersection(rarest_first):
        # A stem may end in a letter that the word has not, as `librari` does.
        stems = (term.removesuffix("i") for term in rarest_first)
        if quoted := next(filter(None, (around(stem, stored.text) for stem in stems)), None):
            return quoted
    return shortened(body or plain(stored.text[: 2 * _LETTERS]))


def around(wanted: str, text: str) -> str | None:
    found = re.search(re.escape(wanted), text, re.IGNORECASE)
    if found is None:
        return None
    if found.end() < _LETTERS - _LEAD_IN:
        return shortened(plain(text[: 2 * _LETTERS]))
    before = text[found.start() - _LEAD_IN : found.start()] if found.start() > _LEAD_IN else text[: found.start()]
    *earlier, sentence = re.split(r"(?<=[.!?。])\s|\n\s*\n", before)
    opening = sentence if earlier else f"…{sentence.partition(' ')[2]}"
    return shortened(plain(opening + text[found.start() : found.start() + 2 * _LETTERS]))


def shortened(text: str) -> str:
    if len(text) <= _LETTERS:
        return text
    head = text[:_LETTERS]
    return f"{head.rpartition(' ')[0] if ' ' in head[-_LEAD_IN:] else head}…"
