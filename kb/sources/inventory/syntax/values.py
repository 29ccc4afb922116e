"""Works out the text that an expression stands for, without running anything."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kb.sources.inventory.syntax.nodes import child, parts, written

if TYPE_CHECKING:
    from tree_sitter import Node

    from kb.sources.inventory.syntax.source import Source

_STRINGS = frozenset(
    {"string", "template_string", "string_literal", "interpreted_string_literal", "raw_string_literal"}
    | {"verbatim_string_literal", "encapsed_string", "line_string_literal", "interpolated_string_expression"}
    | {"bare_symbol", "bare_string"}
)
_LISTS = frozenset(
    {"list", "tuple", "set", "array", "symbol_array", "string_array", "collection_literal"}
    | {"element_value_array_initializer", "array_creation_expression"}
)
_SUMS = frozenset({"binary_expression", "binary_operator"})
_HOLES = frozenset({"interpolation", "template_substitution"})
_TEXT_ENDINGS = ("content", "fragment", "_text", "escape_sequence")
# Constants can be made of each other, in a circle or doubling at each step.
_MAX_STEPS = 200


def text_of(source: Source, node: Node | None) -> str | None:
    """None if nothing of it is known. An unknown part is left out at the start, and is `{name}` elsewhere."""
    if node is None:
        return None
    pieces = list(_pieces(source, node, iter(range(_MAX_STEPS))))
    start = next((index for index, piece in enumerate(pieces) if isinstance(piece, str)), None)
    if start is None:
        return None
    return "".join(piece if isinstance(piece, str) else f"{{{last_name(piece)}}}" for piece in pieces[start:])


def texts_of(source: Source, node: Node | None) -> list[str]:
    return [text for item in items_of(source, node) if (text := text_of(source, item)) is not None]


def items_of(source: Source, node: Node | None) -> list[Node]:
    """The items of a list, or else the value alone."""
    if node is None:
        return []
    value = source.value_of(node) or node
    if value.type not in _LISTS:
        return [node]
    return [parts(item)[-1] if item.type == "array_element_initializer" else item for item in parts(value)]


def last_name(node: Node) -> str:
    """`GET`, of `RequestMethod.GET`."""
    return written(node).rpartition(".")[2].rpartition("::")[2].strip()


def _pieces(source: Source, node: Node, steps: Iterator[int]) -> Iterator[str | Node]:
    if next(steps, None) is None:
        yield node
    elif node.type == "simple_symbol":
        yield written(node)[1:]
    elif node.type in _STRINGS:
        yield from _string_pieces(source, node, steps)
    elif node.type in _SUMS and written(child(node, "operator")) in ("+", "."):
        for operand in parts(node):
            yield from _pieces(source, operand, steps)
    elif value := source.value_of(node):
        pieces = list(_pieces(source, value, steps))
        yield from pieces if any(isinstance(piece, str) for piece in pieces) else [node]
    else:
        yield node


def _string_pieces(source: Source, node: Node, steps: Iterator[int]) -> Iterator[str | Node]:
    inner = [part for part in parts(node) if part.type in _HOLES or part.type.endswith(_TEXT_ENDINGS)]
    if not inner:
        yield ""
    for part in inner:
        if part.type not in _HOLES:
            yield written(part)
        elif expression := next((each for each in parts(part) if each.type != "interpolation_brace"), None):
            yield from _pieces(source, expression, steps)
