"""Runs a language's query, and gathers what its patterns say about each node."""

from functools import cache
from pathlib import Path

from msgspec import Struct
from tree_sitter import Node, Query, QueryCursor

from kb.sources.code.grammars import load_language
from kb.sources.code.languages import LANGUAGES
from kb.sources.code.patience import Patience

_QUERIES = Path(__file__).parent.parent / "queries"

_DEFINITIONS = ("class", "function", "extension", "scope")
_EXPRESSIONS = (
    "call",
    "member",
    "item",
    "list",
    "pair",
    "spread",
    "same",
    "instance",
    "require",
    "this",
    "super",
    "outer",
)
_PARAMETERS = ("receiver", "parameter")
_STATEMENTS = ("bind", "assign", "export", "import", "base", "return", "package", "docstring", "comment")


class Match(Struct, gc=False):
    """`role` and `variant` are the halves of the main capture's name, such as `class.interface`."""

    node: Node
    captures: dict[str, list[Node]]
    pattern: int
    role: str
    variant: str
    settings: dict[str, str | None]

    def part(self, name: str) -> Node | None:
        nodes = self.captures.get(name)
        return nodes[0] if nodes else None

    def text(self, name: str) -> str | None:
        """Of a capture, or as given by `#set!`."""
        nodes = self.captures.get(name)
        return text_of(nodes[0]) if nodes else self.settings.get(name)


class Matches:
    """Where patterns share a node, the first in the file gives its role, and those of that role add their captures."""

    def __init__(self, grammar: str, root: Node) -> None:
        self.definitions: dict[int, Match] = {}
        self.expressions: dict[int, Match] = {}
        self.parameters: dict[int, Match] = {}
        self.statements: list[Match] = []
        tables = {
            **dict.fromkeys(_DEFINITIONS, self.definitions),
            **dict.fromkeys(_EXPRESSIONS, self.expressions),
            **dict.fromkeys(_PARAMETERS, self.parameters),
        }
        query = _query(grammar)
        known: dict[int, tuple[str, str, str, dict[str, str | None], dict[int, Match] | None]] = {}
        found = QueryCursor(query).matches(root, progress_callback=(patience := Patience()))
        patience.check()
        for index, captures in found:
            if index not in known:
                main = next(name for name in captures if name.partition(".")[0] in (*tables, *_STATEMENTS))
                role, _, variant = main.partition(".")
                known[index] = main, role, variant, query.pattern_settings(index), tables.get(role)
            main, role, variant, settings, table = known[index]
            match = Match(captures[main][0], captures, index, role, variant, settings)
            if table is None:
                self.statements.append(match)
            elif (earlier := table.setdefault(match.node.id, match)) is not match:
                table[match.node.id] = _merged(earlier, match)


def text_of(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def _merged(first: Match, second: Match) -> Match:
    if second.pattern < first.pattern:
        first, second = second, first
    if first.role == second.role:
        first.variant = first.variant or second.variant
        for name, nodes in second.captures.items():
            first.captures.setdefault(name, []).extend(nodes)
    return first


@cache
def _query(grammar: str) -> Query:
    texts = ((_QUERIES / f"{name}.scm").read_text("utf-8") for name in LANGUAGES[grammar].queries)
    return Query(load_language(grammar), "\n".join(texts))
