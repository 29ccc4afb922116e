"""Markdown, through markdown-it. Inline markup is left for `inline`, since few blocks are ever quoted."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from kb.base.errors import Unreadable
from kb.base.limits import MAX_NESTING
from kb.sources.documents.markup.blocks import Block, BlockKind, check_nesting
from kb.sources.documents.markup.html import html_blocks

# A line may open thirty lists, and a short row is filled up with cells, so the other limits do not bound memory.
MAX_TOKENS = 300_000

_REFERENCE_LINK = re.compile(r"(?<![\]\\\w])\[([^\[\]]{1,200})\](?:\[([^\[\]]{0,200})\])?(?!\()")
_UNSPACED_HEADING = re.compile(r"^(#{2,6})(?=[^\W\d])", re.M)
_SITE_SYNTAX = re.compile(r"^(?::::.*|\{[{%][<%]? .*[%}]\}|import .* from ['\"].*|\[\[?_?TOC_?\]\]?)$", re.M)
# MkDocs indents an admonition's body, which plain Markdown would take for code.
_ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?) .*((?:\n(?:    .*)?$)*+)", re.M)
_CONTAINERS = ("bullet_list", "ordered_list", "blockquote")


def parse(text: str) -> list[Block]:
    env: dict[str, Any] = {}
    text = _ADMONITION.sub(lambda match: match[1].replace("\n    ", "\n> "), text)
    tokens = _parser().parse(_UNSPACED_HEADING.sub(r"\1 ", _SITE_SYNTAX.sub("", text)), env)
    if references := env.get("references"):
        for token in tokens:
            if token.type == "inline":
                token.content = _with_targets(token.content, references)
    return list(_blocks(tokens))


@cache
def _parser() -> MarkdownIt:
    # A list takes two of the parser's levels, and the parser drops what lies deeper without a word.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4}).enable("table").disable("inline")
    parser.block.ruler.before("table", "check_size", _check_size)
    return parser


def _check_size(state: StateBlock, row: int, end_row: int, silent: bool) -> bool:
    """A rule that is tried before each block, and never matches."""
    if len(state.tokens) > MAX_TOKENS:
        raise Unreadable("the document has too many lists, quotations and table cells", row + 1)
    return False


def _blocks(tokens: list[Token]) -> Iterator[Block]:
    containers: list[str] = []
    cells: list[str] = []
    line = row_level = 0
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        quotes = containers.count("blockquote")
        lists = len(containers) - quotes
        if token.type.removesuffix("_open") in _CONTAINERS:
            containers.append(token.type.removesuffix("_open"))
            check_nesting(len(containers), line)
        elif token.type.removesuffix("_close") in _CONTAINERS:
            containers.pop()
        elif token.type == "heading_open":
            yield Block("heading", line, tokens[index + 1].content, int(token.tag[1]))
        elif token.type == "paragraph_open":
            kind: BlockKind = "item" if tokens[index - 1].type == "list_item_open" else "paragraph"
            yield Block(kind, line, tokens[index + 1].content, lists, aside=quotes > 0)
        elif token.type in ("fence", "code_block"):
            yield Block("code", line, token.content, lists)
        elif token.type == "html_block":
            yield from html_blocks(token.content, line)
        elif token.type in ("th_open", "td_open"):
            cells.append(tokens[index + 1].content)
            row_level = int(token.type == "td_open")
        elif token.type == "tr_close":
            yield Block("row", line, level=row_level, cells=tuple(cells))
            cells = []


def _with_targets(text: str, references: dict[str, dict[str, str]]) -> str:
    """Reference links become inline ones, so that a block can be read without its document."""

    def inline_link(match: re.Match[str]) -> str:
        reference = references.get(normalizeReference(match[2] or match[1]))
        return f"[{match[1]}]({reference['href'][:300]})" if reference else match[0]

    return _REFERENCE_LINK.sub(inline_link, text)
