"""Small questions about a tree-sitter node."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kb.base.errors import Unreadable
from kb.sources.inventory.reading import Flaw

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = frozenset(
    {"function_definition", "function_declaration", "function_item", "method", "method_definition"}
    | {"method_declaration", "constructor_declaration", "arrow_function", "function_expression", "func_literal"}
    | {"lambda", "lambda_expression", "anonymous_function", "closure_expression"}
)
CLASSES = frozenset({"class_declaration", "abstract_class_declaration", "class_definition", "interface_declaration"})
# A chain of calls nests as deep as it is long, so this is well above the limit for data.
_MAX_DEPTH = 600
_MAX_QUOTE = 120


def written(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node) -> list[Node]:
    return [part for part in node.named_children if not part.type.endswith("comment")]


def child(node: Node, *fields: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, fields)), None)


def contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def descendants(root: Node) -> Iterator[Node]:
    """In the order of the text, starting with `root`."""
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        if depth > _MAX_DEPTH:
            raise Unreadable(f"the code is nested too deeply (over {_MAX_DEPTH} levels)", node.start_point.row + 1)
        yield node
        stack.extend((part, depth + 1) for part in reversed(node.named_children))


def syntax_flaw(node: Node) -> Flaw | None:
    """The first syntax error. A missing token that the grammar hides is the grammar's own quirk."""
    while not (node.is_error or node.is_missing):
        broken = next((part for part in node.children if part.has_error), None)
        if broken is None:
            return None
        node = broken
    return Flaw("a syntax error, or syntax that the parser does not know", node.start_point.row + 1)


def quote(data: bytes, node: Node) -> str:
    """The node's first line up to the node's end. What follows may change without changing the fact."""
    start = node.start_byte - node.start_point.column
    end = node.end_byte + data.startswith(b")", node.end_byte)
    line = data[max(start, node.start_byte - _MAX_QUOTE) : min(end, node.start_byte + _MAX_QUOTE)]
    return line.decode(errors="ignore").partition("\n")[0].strip()
