"""A parsed file of code: its calls, definitions and variables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from kb.sources.code.grammars import parse
from kb.sources.code.source import as_source
from kb.sources.inventory.syntax.calls import Call, as_call
from kb.sources.inventory.syntax.nodes import (
    CLASSES,
    FUNCTIONS,
    child,
    contains,
    descendants,
    parts,
    quote,
    syntax_flaw,
    written,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_BINDINGS = frozenset(
    {"assignment", "assignment_expression", "assignment_statement", "variable_declarator", "short_var_declaration"}
    | {"var_spec", "const_spec", "let_declaration", "const_item", "property_declaration", "public_field_definition"}
)
_ANNOTATION_HOLDERS = frozenset({"modifiers", "attribute_list", "attribute_group", "decorator"})
_BEFORE_A_DEFINITION = frozenset({"decorator", "attribute_item", "comment", "line_comment"})
_MAX_NAME = 80


@dataclass(eq=False)
class Definition:
    """A function or a class. `owner` is the one that it is defined in."""

    node: Node
    name_node: Node
    name: str
    owner: Definition | None


class Binding(NamedTuple):
    value: Node
    scope: Node


class _Context(NamedTuple):
    """What holds until the byte `end`."""

    end: int
    scope: Node
    definition: Definition | None
    call: Call | None


class Source:
    def __init__(self, language: str, data: bytes) -> None:
        self.language = language
        self.data = as_source(data)
        self.root = parse(language, self.data).root_node
        self.flaw = syntax_flaw(self.root)
        self.definitions: list[Definition] = []
        self._calls: dict[int, Call] = {}
        self._bindings: dict[str, list[Binding]] = defaultdict(list)
        self._survey()
        self.calls = list(self._calls.values())

    def call_at(self, node: Node | None) -> Call | None:
        return self._calls.get(node.id) if node else None

    def value_of(self, name: Node) -> Node | None:
        """What the variable was last given. A member, such as `self.router`, may be set anywhere in the file."""
        if name.end_byte - name.start_byte > _MAX_NAME:
            return None
        text = written(name)
        bindings = self._bindings.get(text) or self._bindings.get(text.rpartition(".")[2], [])
        visible = [each.value for each in bindings if "." in text or contains(each.scope, name)]
        earlier = [value for value in visible if value.end_byte <= name.start_byte]
        return earlier[-1] if earlier else next((value for value in visible if not contains(value, name)), None)

    def chain(self, call: Call) -> list[Call]:
        """The call, then the one that made its receiver, and so on, through variables too."""
        chain = {call: None}
        while call.receiver:
            maker = self.call_at(call.receiver) or self.call_at(self.value_of(call.receiver))
            if maker is None or maker in chain:
                break
            chain[call := maker] = None
        return list(chain)

    def annotations(self, definition: Definition) -> list[Call]:
        holders = [part for part in parts(definition.node) if part.type in _ANNOTATION_HOLDERS]
        before = definition.node.prev_named_sibling
        while before and before.type in _BEFORE_A_DEFINITION:
            holders.append(before)
            before = before.prev_named_sibling
        return [call for holder in holders for call in self._annotations_in(holder)]

    def quote(self, node: Node) -> str:
        return quote(self.data, node)

    def _annotations_in(self, holder: Node) -> Iterator[Call]:
        for part in parts(holder):
            if call := self.call_at(part):
                yield call
            elif part.type in _ANNOTATION_HOLDERS:
                yield from self._annotations_in(part)

    def _survey(self) -> None:
        stack = [_Context(len(self.data) + 1, self.root, None, None)]
        for node in descendants(self.root):
            while node.start_byte >= stack[-1].end:
                stack.pop()
            context, kind = stack[-1], node.type
            if kind in FUNCTIONS or kind in CLASSES:
                stack.append(_Context(node.end_byte, node, self._define(node, context.definition), context.call))
            elif kind in _BINDINGS:
                self._bind(node, context.scope)
            elif call := as_call(node, self.language):
                self._place(call, context)
                stack.append(context._replace(end=max(node.end_byte, (call.body or node).end_byte), call=call))

    def _place(self, call: Call, context: _Context) -> None:
        outer = context.call
        is_receiver = outer and call.node.end_byte <= outer.name_node.start_byte
        call.within = outer.within if outer and is_receiver else outer
        call.function = context.definition.name if context.definition else ""
        self._calls[call.node.id] = call

    def _define(self, node: Node, owner: Definition | None) -> Definition | None:
        name = child(node, "name")
        if declarator := child(node, "declarator"):
            name = child(declarator, "declarator")
        if name is None:
            return owner
        self.definitions.append(Definition(node, name, written(name).rpartition("::")[2], owner))
        return self.definitions[-1]

    def _bind(self, node: Node, scope: Node) -> None:
        inner = parts(node)
        declared = next((part.named_child(0) for part in inner if part.type == "variable_declaration"), None)
        name = declared or child(node, "left", "name", "pattern")
        if name is None or len(inner) < 2:
            return
        value = child(node, "right", "value") or inner[-1]
        if value.type == "expression_list":
            value = value.named_child(0) or value
        self._bindings[written(name)].append(Binding(value, scope))
