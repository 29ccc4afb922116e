"""The HTML that Markdown documents use for headings and metadata tables."""

import re
from contextlib import suppress
from html.parser import HTMLParser

from kb.sources.documents.markup.blocks import Block, BlockKind

_MAX_CHARACTERS = 20_000
_HEADING = re.compile(r"h[1-6]")
_BREAKS = ("p", "div", "li", "pre", "table", "details", "summary", "script", "style")


def html_blocks(html: str, line: int) -> list[Block]:
    reader = _Reader(line)
    # The standard parser asserts on a malformed declaration. What came before it still counts.
    with suppress(AssertionError):
        reader.feed(html[:_MAX_CHARACTERS])
    reader.end_block("paragraph")
    return reader.blocks


class _Reader(HTMLParser):
    def __init__(self, line: int) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._line = line
        self._text: list[str] = []
        self._cells: list[str] | None = None
        self._rows = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self._cells = []
        elif tag == "br":
            self._text.append("\n")
        elif self._cells is None and tag in _BREAKS:
            self.end_block("paragraph")

    def handle_endtag(self, tag: str) -> None:
        if self._cells is not None:
            if tag in ("td", "th"):
                self._cells.append(self._take_text())
            elif tag == "tr":
                self.blocks.append(Block("row", self._line, level=min(self._rows, 1), cells=tuple(self._cells)))
                self._cells, self._rows = None, self._rows + 1
        elif _HEADING.fullmatch(tag):
            self.end_block("heading", int(tag[1]))
        elif tag == "li":
            self.end_block("item", 1)
        elif tag in _BREAKS:
            self.end_block("code" if tag in ("pre", "script", "style", "summary") else "paragraph")

    def handle_data(self, data: str) -> None:
        self._text.append(data)

    def end_block(self, kind: BlockKind, level: int = 0) -> None:
        if text := self._take_text():
            self.blocks.append(Block(kind, self._line, text, level))

    def _take_text(self) -> str:
        text, self._text = "".join(self._text).strip(), []
        return text
