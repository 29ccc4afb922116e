"""Reads the blocks of one Terraform file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources.code.grammars import MissingParser
from kb.sources.code.patience import parse_in_time
from kb.sources.inventory.reading import Reading
from kb.sources.inventory.resources.parts import Reference
from kb.sources.inventory.syntax.nodes import descendants, parts, quote, syntax_flaw, written

if TYPE_CHECKING:
    from tree_sitter import Node

_TRAVERSAL = re.compile(rb"[\w-]+(?:\.[\w*-]+|\[[^\]\n]{0,200}\])*")
_INDEX = re.compile(r"\[.{0,200}?\]|\.\*|\.\d+")
# They order the work, and say nothing of what uses what.
_IGNORED_KEYS = frozenset({"depends_on", "count", "lifecycle", "provider", "providers"})


class Block(Struct, array_like=True):
    # Such as ["resource", "aws_s3_bucket", "logs"].
    header: list[str]
    quote: str
    # A module's address.
    source: str
    references: list[Reference]


def read_blocks(_path: str, data: bytes) -> Reading[Block]:
    data = decode_text(data).encode()
    root = _parse(data)
    blocks = [_block(data, node) for node in _body(root) if node.type == "block"]
    return Reading(blocks, syntax_flaw(root))


def _parse(data: bytes) -> Node:
    import tree_sitter

    try:
        import tree_sitter_hcl
    except ImportError as error:
        raise MissingParser("the parser for Terraform is not installed (tree_sitter_hcl)") from error
    return parse_in_time(tree_sitter.Language(tree_sitter_hcl.language()), data).root_node


def _body(node: Node) -> list[Node]:
    return [entry for part in parts(node) if part.type == "body" for entry in parts(part) if entry.named_child_count]


def _block(data: bytes, node: Node) -> Block:
    header = [part for part in parts(node) if part.type in ("identifier", "string_lit")] or [node]
    entries = [(written(entry.named_child(0)), entry) for entry in _body(node)]
    source = next((written(entry.named_children[-1]).strip('"') for key, entry in entries if key == "source"), "")
    references = [each for key, entry in entries if key not in _IGNORED_KEYS for each in _references(data, key, entry)]
    return Block([written(word).strip('"') for word in header], quote(data, header[-1]), source, references)


def _references(data: bytes, key: str, entry: Node) -> Iterator[Reference]:
    for node in descendants(entry):
        if node.type == "variable_expr" and (match := _TRAVERSAL.match(data, node.start_byte)):
            traversal = match[0].decode(errors="ignore")
            yield Reference(key, _INDEX.sub("", traversal), traversal)
