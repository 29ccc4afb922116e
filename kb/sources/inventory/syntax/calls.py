"""Takes a call apart. Making an object and applying an annotation count as calls."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kb.sources.inventory.syntax.nodes import FUNCTIONS, child, parts, written

if TYPE_CHECKING:
    from tree_sitter import Node

_CALLS = frozenset(
    {"call", "call_expression", "invocation_expression", "method_invocation"}
    | {"function_call_expression", "member_call_expression", "scoped_call_expression"}
    | {"new_expression", "object_creation_expression"}
)
_ANNOTATIONS = {
    "java": ("annotation", "marker_annotation"),
    "kotlin": ("annotation",),
    "csharp": ("attribute",),
    "php": ("attribute",),
    "rust": ("attribute",),
}
_ARGUMENT_LISTS = frozenset({"value_arguments", "attribute_argument_list", "arguments"})
_WRAPPED_ARGUMENTS = frozenset({"argument", "attribute_argument", "value_argument", "array_element_initializer"})
_PAIRS = frozenset({"keyword_argument", "pair", "element_value_pair"})
_MAPS = frozenset({"object", "hash", "dictionary", "array_creation_expression"})


@dataclass(eq=False)
class Call:
    node: Node
    name_node: Node
    name: str
    receiver: Node | None
    arguments: list[Node] = field(default_factory=list)
    # Named arguments, and the entries of an argument that is a literal map.
    options: dict[str, Node] = field(default_factory=dict)
    # A trailing block, or a function given as the last argument.
    body: Node | None = None
    # The call in whose arguments or block it stands.
    within: Call | None = None
    # The name of the function in which it stands.
    function: str = ""

    @property
    def first(self) -> Node | None:
        return self.arguments[0] if self.arguments else None

    def option(self, *names: str) -> Node | None:
        return next((self.options[name] for name in names if name in self.options), None)


def as_call(node: Node, language: str) -> Call | None:
    if node.type not in _CALLS and node.type not in _ANNOTATIONS.get(language, ()):
        return None
    inner = next((part for part in parts(node) if part.type == "constructor_invocation"), node)
    callee = child(inner, "function", "constructor", "method", "name", "type") or inner.named_child(0)
    if callee is None or callee.type in _CALLS:
        return None
    receiver = child(inner, "object", "receiver", "scope")
    if callee.type != "generic_name" and len(members := parts(callee)) > 1:
        receiver, callee = members[0], members[-1]
    call = Call(node, callee, re.split(r"[<(]", written(callee), maxsplit=1)[0], receiver)
    for argument in _arguments(inner):
        _add(call, argument)
    call.body = _trailing_block(node) or next((last for last in call.arguments[-1:] if last.type in FUNCTIONS), None)
    return call


def _arguments(node: Node) -> list[Node]:
    candidates = parts(node)
    if candidates[-1].type == "call_suffix":
        candidates = parts(candidates[-1])
    found = child(node, "arguments") or next((part for part in candidates if part.type in _ARGUMENT_LISTS), None)
    return parts(found) if found else []


def _add(call: Call, argument: Node) -> None:
    key, value = _key_and_value(argument)
    if key:
        call.options[key] = value
        return
    call.arguments.append(value)
    if value.type in _MAPS:
        call.options.update((key, entry) for key, entry in map(_key_and_value, parts(value)) if key)


def _key_and_value(node: Node) -> tuple[str, Node]:
    inner = parts(node) if node.type in _PAIRS or node.type in _WRAPPED_ARGUMENTS else []
    key = written(inner[0]).strip("'\":") if len(inner) > 1 else ""
    return key, inner[-1] if inner else node


def _trailing_block(node: Node) -> Node | None:
    # Kotlin puts the block beside a call that has arguments, and inside one that has none.
    beside = [parts(node)[-1], node.next_named_sibling]
    return child(node, "block") or next((part for part in beside if part and part.type == "annotated_lambda"), None)
