"""Turns a node into an expression, by the role that the query gave it."""

from collections.abc import Iterable

from tree_sitter import Node

from kb.base.limits import MAX_NESTING
from kb.sources.code.expressions import (
    COMPUTED,
    Collection,
    Defined,
    Either,
    Expression,
    Imported,
    Instance,
    Item,
    Member,
    Name,
    Overload,
    Result,
    Super,
    This,
)
from kb.sources.code.extraction.blocks import Block
from kb.sources.code.extraction.matches import Match, text_of
from kb.sources.code.extraction.overloads import arguments_passed
from kb.sources.code.languages.language import Language

_QUOTES = "\"'`<>"


class ExpressionReader:
    """Gives None for whatever cannot lead to a symbol, such as a number."""

    def __init__(self, language: Language, shapes: dict[int, Match], blocks: dict[int, Block]) -> None:
        self._identifiers = language.identifiers
        self._member_sigil = language.member_sigil
        self._overloads = language.overloads
        self._shapes = shapes
        self._blocks = blocks

    def read(self, node: Node | None, block: Block, depth: int = 0) -> Expression | None:
        if node is None or depth > MAX_NESTING:
            return None
        match = self._shapes.get(node.id)
        if match is not None and match.role != "pair":
            return self._shaped(match, block, depth + 1)
        if node.type in self._identifiers:
            return _named(text_of(node), block)
        defined = self._blocks.get(node.id)
        return Defined(defined.scope) if defined else None

    def callee(self, call: Match, block: Block, depth: int = 0) -> Expression | None:
        if callee := call.part("callee"):
            return self.read(callee, block, depth)
        if "object" in call.captures:
            return self._member(call, block, depth)
        return _named(call.text("name") or "", block)

    def overload(self, callee: Expression | None, call: Match) -> Expression | None:
        if callee and self._overloads and (count := arguments_passed(call.node)) is not None:
            return Overload(callee, count)
        return callee

    def called_name(self, call: Match) -> str:
        """Even where the object is unknown."""
        callee = call.part("callee")
        named = self._shapes.get(callee.id) if callee else call
        if named and named.role != "outer":
            return named.text("name") or ""
        return text_of(callee) if callee and callee.type in self._identifiers else ""

    def typed(self, match: Match, value: Expression | None, block: Block) -> Expression | None:
        declared = self.read(match.part("type"), block)
        return Instance(declared, value) if declared else value

    def items(self, node: Node, block: Block, depth: int = 0) -> Collection:
        """A node's children by position or key. After a spread, positions count from the end."""
        children = [child for child in node.named_children if not child.is_extra]
        items: list[tuple[str | None, Expression]] = []
        shift = 0
        for position, child in enumerate(children):
            key: str | None = str(position - shift)
            value: Node | None = child
            if shape := self._shapes.get(child.id):
                if shape.role == "pair":
                    key, value = _key(shape), shape.part("value")
                elif shape.role == "spread":
                    shift = len(children)
            if item := self.read(value, block, depth):
                items.append((key, item))
        return Collection(tuple(items))

    def _shaped(self, match: Match, block: Block, depth: int) -> Expression | None:
        match match.role:
            case "member":
                return self._member(match, block, depth)
            case "call":
                callee = self.overload(self.callee(match, block, depth), match)
                return callee and Result(callee)
            case "same":
                choices = self._values(match.captures.get("value", ()), block, depth)
                return Either(choices) if len(choices) > 1 else next(iter(choices), None)
            case "item":
                whole = self.read(match.part("object"), block, depth)
                return whole and Item(whole, _key(match))
            case "list":
                if values := match.captures.get("value"):
                    collection = Collection(tuple((None, item) for item in self._values(values, block, depth)))
                else:
                    collection = self.items(match.node, block, depth)
                return collection if collection.items else None
            case "instance":
                declared = self.read(match.part("type"), block, depth)
                return declared and Instance(declared)
            case "require":
                return Imported(unquoted(match.text("module")) or "")
            case "outer":
                return Name(block.outer.scope, text_of(match.node))
            case "this" if block.holder:
                return Defined(block.holder) if match.variant == "class" else This(block.holder)
            case "super" if block.holder:
                return Super(block.holder)
        return None

    def _member(self, match: Match, block: Block, depth: int) -> Expression | None:
        if "object" in match.captures:
            owner = self.read(match.captures["object"][0], block, depth)
        else:
            owner = This(block.holder) if block.holder else None
        return owner and Member(owner, (match.text("name") or "").removeprefix(self._member_sigil))

    def _values(self, nodes: Iterable[Node], block: Block, depth: int) -> tuple[Expression, ...]:
        return tuple(filter(None, (self.read(node, block, depth) for node in dict.fromkeys(nodes))))


def unquoted(text: str | None) -> str | None:
    return text and text.strip(_QUOTES)


def _key(match: Match) -> str:
    text = match.text("key") or COMPUTED
    bare = text.strip("\"'`")
    # "1" is not the position 1.
    return text if bare.isdigit() else bare


def _named(text: str, block: Block) -> Expression:
    return This(block.holder) if block.holder and text == block.receiver_name() else Name(block.scope, text)
