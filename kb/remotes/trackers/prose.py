"""Text with no markup in it, which each tracker writes in its own. It has no way to say mention, image or embed."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from kb.base.text import printable, unix_lines

_LONGEST_URL = 2000


class Run(Struct, frozen=True):
    text: str
    # Any of `strong`, `em` and `s`, or else `code` alone.
    marks: tuple[str, ...] = ()
    url: str | None = None


class Block(Struct, frozen=True):
    """A list holds items, a table rows, and a row paragraphs. An item or a quote holds any blocks."""

    kind: Literal["paragraph", "heading", "code", "rule", "bullets", "numbers", "item", "quote", "table", "row"]
    runs: tuple[Run, ...] = ()
    children: tuple["Block", ...] = ()
    level: int = 0
    language: str = ""

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


def paragraph(*parts: str | Run) -> Block:
    return Block("paragraph", merged(Run(part) if isinstance(part, str) else part for part in parts))


def heading(text: str) -> Block:
    return Block("heading", merged([Run(text)]), level=2)


def bullets(items: Iterable[Iterable[Block]]) -> Block:
    return Block("bullets", children=tuple(Block("item", children=tuple(item)) for item in items))


def literal(text: str, url: str | None = None) -> Run:
    return Run(" ".join(text.split()), ("code",), url)


def web_address(url: str) -> str | None:
    return url if len(url) <= _LONGEST_URL and re.fullmatch(r"https?://[\w\[][!#-;=?-~]*", url, re.ASCII) else None


def merged(runs: Iterable[Run]) -> tuple[Run, ...]:
    alike = groupby((run for run in runs if run.text), lambda run: (run.marks, run.url))
    return tuple(Run(printable("".join(run.text for run in group)), *style) for style, group in alike)


def parse(markdown: str) -> list[Block]:
    """HTML stays text. An image is given by its address, and only a link to the web stays a link."""
    # The parser drops what is nested deeper than this, which at its usual 20 is a list's tenth level.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable(["table", "strikethrough"])
    return list(_blocks(SyntaxTreeNode(parser.parse(unix_lines(markdown)))))


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "paragraph" | "th" | "td":
                yield paragraph(*_runs(node))
            case "heading":
                yield Block("heading", merged(_runs(node)), level=int(node.tag[1]))
            case "fence" | "code_block":
                language = re.match(r"[\w+#-]{0,30}", node.info.strip().lower(), re.ASCII)
                text = merged([Run(node.content.removesuffix("\n"))])
                yield Block("code", text, language=language[0] if language else "")
            case "hr":
                yield Block("rule")
            case "bullet_list":
                yield Block("bullets", children=tuple(_blocks(node)))
            case "ordered_list":
                yield Block("numbers", children=tuple(_blocks(node)))
            case "list_item":
                yield Block("item", children=tuple(_blocks(node)))
            case "blockquote":
                yield Block("quote", children=tuple(_blocks(node)))
            case "table":
                yield Block("table", children=tuple(_blocks(node)))
            case "tr":
                yield Block("row", children=tuple(_blocks(node)))
            case _:
                yield from _blocks(node)


def _runs(parent: SyntaxTreeNode, marks: tuple[str, ...] = (), url: str | None = None) -> Iterator[Run]:
    for node in parent.children:
        match node.type:
            case "text":
                yield Run(node.content, marks, url)
            case "code_inline":
                yield Run(node.content, ("code",), url)
            case "softbreak" | "hardbreak":
                yield Run(" ", marks, url)
            case "strong" | "em" | "s":
                yield from _runs(node, tuple(sorted({*marks, node.type})), url)
            case "link":
                yield from _runs(node, marks, web_address(str(node.attrs["href"])))
            case "image":
                yield from (Run(f"{node.content} (image: ", marks), literal(str(node.attrs["src"])), Run(")", marks))
            case _:
                yield from _runs(node, marks, url)
