"""Nests a file's classes and functions, and places every other match in the innermost of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter

from kb.sources.code import scopes
from kb.sources.code.extraction.matches import Match

_KINDS = {"class": scopes.CLASS, "function": scopes.FUNCTION, "extension": scopes.EXTENSION, "scope": scopes.ANONYMOUS}


@dataclass(slots=True)
class Block:
    scope: str
    name: str = ""
    parent: "Block | None" = None
    declares_result: bool = False
    # The scope of the class or extension that `this` means here.
    holder: str | None = None
    # What a method calls its object, where it has to name it.
    receiver: str | None = None
    parameters: int = 0
    docstring: str = ""

    @property
    def outer(self) -> "Block":
        return self.parent or self

    def receiver_name(self) -> str | None:
        block = self
        while not block.receiver and block.parent and block.scope != self.holder:
            block = block.parent
        return block.receiver


class Blocks:
    def __init__(self, definitions: Iterable[Match], others: Iterable[Match]) -> None:
        self.top = Block(scopes.FILE)
        self.by_node: dict[int, Block] = {}
        # In the order of the source, each with the match that opens it.
        self.defined: list[tuple[Block, Match]] = []
        self.placed: list[tuple[Block, Match]] = []
        self._repeats: Counter[tuple[str, str]] = Counter()
        # A match on a definition's own node, such as a returned function, belongs to the block around it.
        events = [(match.node.start_byte, -match.node.end_byte, False, match) for match in others]
        events += [(match.node.start_byte, -match.node.end_byte, True, match) for match in definitions]
        events.sort(key=itemgetter(0, 1, 2))
        stack: list[tuple[float, Block]] = [(float("inf"), self.top)]
        for start, negated_end, opens, match in events:
            while stack[-1][0] <= start:
                stack.pop()
            if opens:
                stack.append((-negated_end, self._open(stack[-1][1], match)))
            else:
                self.placed.append((stack[-1][1], match))

    def _open(self, parent: Block, match: Match) -> Block:
        if owner := match.text("owner"):
            parent = self._add(parent, scopes.EXTENSION, owner, match)
        block = self._add(parent, _KINDS[match.role], match.text("name") or "", match)
        self.by_node[match.node.id] = block
        return block

    def _add(self, parent: Block, kind: str, name: str, match: Match) -> Block:
        name = " ".join(name.split())
        scope = scopes.inside(parent.scope, kind, name, self._repeats[parent.scope, name])
        self._repeats[parent.scope, name] += 1
        holder = scope if scopes.holds_members(scope) else parent.holder
        block = Block(scope, name, parent, "type" in match.captures, holder)
        self.defined.append((block, match))
        return block
