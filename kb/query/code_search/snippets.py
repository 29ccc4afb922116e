"""Picks the few lines of a passage of code that show why it was found."""

from itertools import takewhile

from kb.index.code.chunks import Chunk
from kb.index.terms import indexable, name_words, phrase_terms
from kb.query.question import Question

_LINES = 4
_LETTERS = 400


def code_snippet(chunk: Chunk, question: Question) -> tuple[int, str]:
    """The number of the first line, and the text just as the file has it."""
    lines, symbol = chunk.lines, chunk.symbol

    def merit(number: int) -> tuple[int, int, bool]:
        exact = sum(identifier in lines[number] for identifier in question.identifiers)
        shared = set(question.terms).intersection(phrase_terms(indexable(lines[number])))
        return exact, len(shared), number == symbol.line

    is_named = f" {name_words(symbol.name)}".endswith(f" {name_words(question.text)}")
    first = symbol.line if is_named else max(lines, key=merit)
    numbers = takewhile(lines.__contains__, range(first, first + _LINES))
    return first, "\n".join(lines[number] for number in numbers)[:_LETTERS].rstrip()
