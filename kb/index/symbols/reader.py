"""The questions that the symbol index answers."""

from functools import cached_property
from typing import Literal, NamedTuple

from kb.index.symbols.session import Session
from kb.sources.code.symbol import Symbol

# A name that more functions than this share is no ground for a guess.
_MOST_GUESSES = 5
_SYMBOLS = "SELECT path, name, kind, line, end_line, signature, docstring FROM symbols"
_RESOLVED = "SELECT path, source, target_path, target, line FROM links WHERE kind = ? AND target_path IS NOT NULL"
_GUESSED = f"""
WITH candidates AS MATERIALIZED (
    SELECT *, count() OVER (PARTITION BY family, last_name) AS rivals FROM (
        SELECT DISTINCT family, last_name, path AS target_path, name AS target FROM symbols JOIN files USING (path)
        WHERE kind IN ('function', 'method')
    )
)
SELECT path, source, candidates.target_path, candidates.target, line FROM links JOIN files USING (path)
JOIN candidates ON last_name = name AND candidates.family = files.family
WHERE kind = 'call' AND links.target_path IS NULL AND rivals <= {_MOST_GUESSES}
"""


class End(NamedTuple):
    """A symbol's dotted name in its file. Top-level code has the name ""."""

    path: str
    name: str


class Edge(NamedTuple):
    source: End
    target: End
    # In the source's file.
    lines: tuple[int, ...]
    confidence: Literal["resolved", "guess"]


class Unresolved(NamedTuple):
    source: End
    kind: str
    name: str
    line: int


class Problem(NamedTuple):
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class SymbolIndex:
    """Paths start at the top of the working tree, and lines count from 1."""

    def __init__(self, session: Session) -> None:
        self._rows = session.rows

    def files(self) -> dict[str, str]:
        """Each indexed file, with the git blob id of its bytes in the working tree."""
        return dict(self._rows("SELECT path, hash FROM files WHERE family IS NOT NULL ORDER BY path"))

    def problems(self) -> list[Problem]:
        query = "SELECT path, problem_line, problem FROM files WHERE problem IS NOT NULL ORDER BY path"
        return [Problem(*row) for row in self._rows(query)]

    def count(self) -> int:
        return int(self._rows("SELECT count() FROM symbols")[0][0])

    def names(self) -> list[str]:
        return [name for (name,) in self._rows("SELECT DISTINCT name FROM symbols ORDER BY name")]

    def find(self, name: str) -> list[Symbol]:
        """The symbols whose dotted name is `name`, or ends with it."""
        found = self._symbols("last_name = ? ORDER BY path, line", name.rpartition(".")[2])
        return [symbol for symbol in found if f".{symbol.name}".endswith(f".{name}")]

    def symbols_in(self, path: str) -> list[Symbol]:
        return self._symbols("path = ? ORDER BY rowid", path)

    def enclosing(self, path: str, line: int) -> Symbol | None:
        """The innermost."""
        found = self._symbols("path = ? AND ? BETWEEN line AND end_line ORDER BY rowid DESC LIMIT 1", path, line)
        return found[0] if found else None

    def calls(self, *, guesses: bool = False) -> list[Edge]:
        return self._edges("call") + (self._guesses if guesses else [])

    def callers(self, of: End | Symbol, *, guesses: bool = False) -> list[Edge]:
        resolved = self._edges("call", "AND target_path = ? AND target = ?", of.path, of.name)
        return resolved + [edge for edge in self._guesses if edge.target == of[:2]] if guesses else resolved

    def callees(self, of: End | Symbol, *, guesses: bool = False) -> list[Edge]:
        resolved = self._edges("call", "AND path = ? AND source = ?", of.path, of.name)
        return resolved + [edge for edge in self._guesses if edge.source == of[:2]] if guesses else resolved

    def inheritance(self) -> list[Edge]:
        """From each class to its bases."""
        return self._edges("inherit")

    def imports(self) -> list[Edge]:
        """To files, so each target's name is ""."""
        return self._edges("import")

    def importers(self, path: str) -> list[str]:
        return sorted({edge.source.path for edge in self._edges("import", "AND target_path = ?", path)})

    def unresolved(self) -> list[Unresolved]:
        rows = self._rows("SELECT path, source, kind, name, line FROM links WHERE target_path IS NULL")
        return sorted(Unresolved(End(path, source), *rest) for path, source, *rest in rows)

    def _symbols(self, condition: str, *values: object) -> list[Symbol]:
        return [Symbol(*row) for row in self._rows(f"{_SYMBOLS} WHERE {condition}", values)]

    def _edges(self, kind: str, condition: str = "", *values: str) -> list[Edge]:
        return _gathered(self._rows(f"{_RESOLVED} {condition}", (kind, *values)), "resolved")

    @cached_property
    def _guesses(self) -> list[Edge]:
        certain = {(edge.source, edge.target) for edge in self._edges("call")}
        guesses = _gathered(self._rows(_GUESSED), "guess")
        return [edge for edge in guesses if (edge.source, edge.target) not in certain]


def _gathered(rows: list[tuple[str, str, str, str, int]], confidence: Literal["resolved", "guess"]) -> list[Edge]:
    lines: dict[tuple[End, End], list[int]] = {}
    for path, source, target_path, target, line in sorted(set(rows)):
        lines.setdefault((End(path, source), End(target_path, target)), []).append(line)
    return [Edge(source, target, tuple(at), confidence) for (source, target), at in lines.items()]
