"""A definition's signature and documentation."""

import inspect
import re
from collections.abc import Iterable

from tree_sitter import Node

from kb.sources.code import scopes
from kb.sources.code.extraction.blocks import Block
from kb.sources.code.extraction.matches import Match, line_of, text_of
from kb.sources.code.symbol import Symbol

_SIGNATURE_CHARACTERS = 300
_DOCSTRING_CHARACTERS = 2000
_COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*+!?|//[/!]?|#|\*(?!/)) ?|[ \t]{0,200}+\*{1,200}+/\s*$", re.MULTILINE)


class Describer:
    def __init__(self, path: str, source: bytes, comments: Iterable[Match]) -> None:
        self._path = path
        self._source = source
        self._comments = {_last_line(match.node): match for match in comments if self._starts_its_line(match.node)}

    def symbol(self, block: Block, match: Match) -> Symbol:
        line = line_of(match.node)
        docstring = inspect.cleandoc(block.docstring[:_DOCSTRING_CHARACTERS]) or self._comment_above(line)
        return Symbol(
            self._path,
            scopes.dotted(block.scope),
            _kind(block, match),
            line,
            _last_line(match.node),
            self._signature(match),
            docstring.strip()[:_DOCSTRING_CHARACTERS],
        )

    def _signature(self, match: Match) -> str:
        name, body = match.part("name") or match.node, match.part("body") or match.node.child_by_field_name("body")
        start = min(name.start_byte, match.node.start_byte)
        if body:
            # In Python, the comments that open a body lie before it.
            first = body
            while (earlier := first.prev_sibling) and earlier.is_extra:
                first = earlier
            head = self._source[start : first.start_byte]
        else:
            head = self._source[start : match.node.end_byte].partition(b"{")[0]
        return " ".join(head.decode("utf-8", "replace").split()).rstrip(":; ")[:_SIGNATURE_CHARACTERS]

    def _comment_above(self, line: int) -> str:
        texts = []
        while comment := self._comments.get(line - 1):
            if comment.variant != "skipped":
                texts.append(_COMMENT_MARKS.sub("", text_of(comment.node)).rstrip())
            line = line_of(comment.node)
        return "\n".join(reversed(texts))

    def _starts_its_line(self, node: Node) -> bool:
        return not self._source[node.start_byte - node.start_point[1] : node.start_byte].strip()


def _kind(block: Block, match: Match) -> str:
    if match.role == "class":
        return match.variant or "class"
    return "method" if match.variant == "member" or scopes.holds_members(block.outer.scope) else "function"


def _last_line(node: Node) -> int:
    # Some grammars end a node after its newline.
    row, column = node.end_point
    return max(row + bool(column), line_of(node))
