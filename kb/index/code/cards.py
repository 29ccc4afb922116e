"""What the model reads of a passage of code, and which passages it reads first."""

from itertools import islice
from pathlib import PurePosixPath

from kb.index.code.chunks import Chunk
from kb.index.terms import name_words
from kb.sources.ownership import is_test

# The model's time grows with the length, and a function says early what it is for.
_LETTERS = 320
_DOCSTRING_LETTERS = 200
_OPENING_LINES = 12
_FEW_LINES = 3


def card_of(chunk: Chunk) -> str:
    """The name and the file in plain words, the docstring's opening, then the signature and the first lines."""
    symbol = chunk.symbol
    documented = " ".join(symbol.docstring.split())
    code = (line.strip() for number, line in chunk.lines.items() if number >= symbol.line)
    opening = islice((line for line in code if line.strip("\"'") not in documented), _OPENING_LINES)
    heading = f"{name_words(symbol.name)} in {name_words(PurePosixPath(symbol.path).stem)}."
    return " ".join(" ".join([heading, documented[:_DOCSTRING_LETTERS], *opening]).split())[:_LETTERS]


def precedence(chunk: Chunk) -> int:
    """The lowest comes first. Each drawback outweighs all that follow it."""
    symbol = chunk.symbol
    drawbacks = (
        is_test(symbol.path),
        not symbol.name,
        any(part.startswith("_") for part in symbol.name.split(".")),
        not symbol.docstring,
        len(chunk.lines) <= _FEW_LINES,
        "." in symbol.name,
    )
    return sum(drawback << place for place, drawback in enumerate(reversed(drawbacks)))
