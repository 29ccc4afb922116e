"""Finds the symbols that a person names, and follows calls to or from them."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from kb.base.errors import KbError
from kb.index.symbols import Edge, End, Symbol, SymbolIndex

Direction = Literal["callers", "callees"]

_SUGGESTIONS = 5


class NoSuchSymbol(KbError):
    """No class or function goes by that name."""


class Step(NamedTuple):
    """A call, and how many calls away from the start its far end is."""

    edge: Edge
    depth: int


def symbols_named(index: SymbolIndex, wanted: str) -> list[Symbol]:
    """`wanted` is NAME, Class.method or path:NAME, where the path may lack its first folders."""
    path, _, name = wanted.replace("::", ".").rpartition(":")
    anywhere = index.find(name)
    ending = f"/{path.removeprefix('./')}" if path else ""
    found = [symbol for symbol in anywhere if f"/{symbol.path}".endswith(ending)]
    if not found:
        near = [f"{symbol.path}:{symbol.name}" for symbol in anywhere] or _near_names(index, name)
        hint = f"Did you mean {', '.join(near[:_SUGGESTIONS])}?" if near else "Give NAME, Class.method or path:NAME."
        raise NoSuchSymbol(f"No class or function is called {wanted}.", hint)
    return [symbol for symbol in found if symbol.path == path] or found


def starting_points(index: SymbolIndex, symbols: Iterable[Symbol]) -> list[End]:
    """A class stands for itself and all that it holds."""
    ends = []
    for symbol in symbols:
        ends.append(End(symbol.path, symbol.name))
        if symbol.kind not in ("function", "method"):
            held = (inner for inner in index.symbols_in(symbol.path) if inner.name.startswith(f"{symbol.name}."))
            ends += [End(inner.path, inner.name) for inner in held]
    return list(dict.fromkeys(ends))


def follow(index: SymbolIndex, starts: list[End], direction: Direction, depth: int, *, guesses: bool) -> list[Step]:
    """Nearest first. Each call is given once, so a cycle ends."""
    edges_of = index.callers if direction == "callers" else index.callees
    steps: list[Step] = []
    seen, frontier = set(starts), starts
    for distance in range(1, depth + 1):
        edges = [edge for end in frontier for edge in edges_of(end, guesses=guesses)]
        steps += [Step(edge, distance) for edge in edges]
        frontier = sorted({far_end(edge, direction) for edge in edges} - seen)
        if not frontier:
            break
        seen.update(frontier)
    return steps


def far_end(edge: Edge, direction: Direction) -> End:
    return edge.source if direction == "callers" else edge.target


def edge_as_json(edge: Edge) -> dict[str, Any]:
    return {
        "from": edge.source._asdict(),
        "to": edge.target._asdict(),
        "confidence": edge.confidence,
        "lines": edge.lines,
    }


def _near_names(index: SymbolIndex, name: str) -> list[str]:
    import difflib

    parts = name.count(".") + 1
    endings = {".".join(known.split(".")[-parts:]) for known in index.names()}
    same_letters = sorted(ending for ending in endings if ending.casefold() == name.casefold())
    return same_letters or difflib.get_close_matches(name, endings, _SUGGESTIONS)
