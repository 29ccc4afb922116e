"""Cuts a file into passages that follow its symbols: each function, each class less its methods, and the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from kb.index.symbols import Symbol

TOP_LEVEL = "top-level"
_TOP_LEVEL_LINES = 40
# A comment, a decorator or an attribute.
_PREAMBLE = re.compile(r"\s*(?:@|#(?!include|define)|//|/?\*|\[\w.*\]\s*$)")
_WORD = re.compile(r"\w")


class Chunk(Struct, array_like=True):
    # Top-level code has the name "".
    symbol: Symbol
    # How many earlier passages of the file have that name.
    namesakes: int
    # By number. They include the comments above the symbol, and leave out the symbols inside it.
    lines: dict[int, str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines.values())


def chunks_of(path: str, text: str, symbols: Sequence[Symbol]) -> Iterator[Chunk]:
    lines = dict(enumerate(text.split("\n"), 1))
    owners = _owners(lines, symbols)
    owned = defaultdict(list)
    for number, owner in owners.items():
        owned[owner].append(number)
    # One line may hold several symbols, and each of them keeps it.
    parts = [(symbol, sorted({symbol.line, *owned[symbol]})) for symbol in symbols]
    parts += [(Symbol(path, "", TOP_LEVEL, run[0], run[-1], "", ""), run) for run in _top_level_runs(lines, owners)]
    seen = Counter[str]()
    for symbol, numbers in parts:
        yield Chunk(symbol, seen[symbol.name], {number: lines[number] for number in numbers})
        seen[symbol.name] += 1


def _owners(lines: dict[int, str], symbols: Sequence[Symbol]) -> dict[int, Symbol]:
    """The innermost symbol of each line that has one."""
    owners: dict[int, Symbol] = {}
    for symbol in sorted(symbols, key=lambda symbol: (symbol.line, -symbol.end_line)):
        first, around = symbol.line, owners.get(symbol.line)
        while first > 1 and owners.get(first - 1) == around and _PREAMBLE.match(lines[first - 1]):
            first -= 1
        owners |= dict.fromkeys(range(first, min(symbol.end_line, len(lines)) + 1), symbol)
    return owners


def _top_level_runs(lines: dict[int, str], owners: dict[int, Symbol]) -> Iterator[list[int]]:
    for is_owned, group in groupby(lines, key=owners.__contains__):
        run = [] if is_owned else list(group)
        for start in range(0, len(run), _TOP_LEVEL_LINES):
            if worded := [number for number in run[start : start + _TOP_LEVEL_LINES] if _WORD.search(lines[number])]:
                yield list(range(worded[0], worded[-1] + 1))
