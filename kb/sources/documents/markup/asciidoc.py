"""The part of AsciiDoc that decision records use. Python has no maintained parser that runs nothing."""

import re
from dataclasses import replace

from kb.sources.documents.markup.blocks import Block, check_nesting

_HEADING = re.compile(r"(={1,6}|#{1,6}) +(\S.*)")
_ATTRIBUTE = re.compile(r":([\w-]+):(?: +(.*))?")
_ITEM = re.compile(r"\s*(\*+|\.+|-|\d+\.) +(\S.*)")
_TERM = re.compile(r"([^:]{1,80}):{2,4}(?: +(.*))?")
_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```.*")
_LAYOUT = re.compile(r"\[.*\]|={4,}|\*{4,}|_{4,}|--|\+|'''|<<<|\w+::\S*\[.*\]")
_BLOCK_TITLE = re.compile(r"\.[^\s.].*")
_AUTHOR = re.compile(r"[^<>]{1,80}<[^<>@\s]+@[^<>\s]+>.*")
_ADMONITION = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): ")
_REVISION = re.compile(r"v?\d[\w.]{0,10}, *(\S.*)")
_CELL_START = re.compile(r"(?:(?<!\S)[\d.+*<>^]{0,6}[adehlms]?)?(?<!\\)\|")
_USE_OF_ATTRIBUTE = re.compile(r"\{([\w-]{1,60})\}")
_INLINE = (
    (re.compile(r"(?:image|footnote|icon):[^\s\[]{0,300}+\[[^\[\]]{0,500}\]|\[\[[\w-]{1,80}\]\]| \+$", re.M), ""),
    (re.compile(r"\bpass:[a-z,]{0,20}\[([^\[\]]{0,500})\]"), r"\1"),
    (re.compile(r"\[\.?line-through\]#([^#]{1,200})#"), r"~~\1~~"),
    (re.compile(r"(?<![\w:/])(?:link:|xref:)([^\s\[]{1,300}+)\[\]"), r"[\1](\1)"),
    (re.compile(r"(?<![\w:/])(?:link:|xref:|(?=https?://))([^\s\[]{1,300}+)\[([^\[\]]{1,300}?)\^?\]"), r"[\2](\1)"),
    (re.compile(r"<<([^<>,\s]{1,200}), ?([^<>]{1,200})>>"), r"[\2](\1)"),
    (re.compile(r"<<([^<>]{1,200})>>"), r"\1"),
    (re.compile(r"`\+([^`]{1,200})\+`"), r"`\1`"),
    (re.compile(r"(?<![\w*`])\*(?=[^\s*])([^*`\n]{1,300})(?<=\S)\*(?![\w*])"), r"**\1**"),
)


def parse(text: str) -> list[Block]:
    reader = _Reader(text)
    reader.read()
    return reader.blocks


class _Reader:
    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        self._lines = enumerate((line.rstrip() for line in text.split("\n")), 1)
        self._attributes: dict[str, str] = {}
        self._markers: list[str] = []
        self._open: Block | None = None
        self._open_lines: list[str] = []
        self._columns = 0
        self._in_header = False

    def read(self) -> None:
        for number, line in self._lines:
            if _VERBATIM.fullmatch(line):
                content = self._until("```" if line.startswith("`") else line)
                if not line.startswith("/"):
                    self._add(Block("code", number, "\n".join(text for _, text in content)))
            elif line.startswith("|==="):
                self._table(self._until(line))
            elif not line.startswith("//"):
                self._text_line(number, line)
        self._close()

    def _text_line(self, number: int, line: str) -> None:
        if not line or _LAYOUT.fullmatch(line) or (_BLOCK_TITLE.fullmatch(line) and not self._open):
            self._close()
            self._in_header = False
            self._columns = _declared_columns(line) if line else self._columns
        elif match := _ATTRIBUTE.fullmatch(line):
            self._attributes[match[1].lower()] = value = self._inline(match[2] or "")[:200]
            self._add(Block("field", number, value, label=match[1]))
        elif match := _HEADING.fullmatch(line):
            self._add(Block("heading", number, self._inline(match[2].rstrip("= ")), len(match[1])))
            self._markers, self._in_header = [], len(match[1]) == 1
        elif match := _ITEM.fullmatch(line):
            self._begin(Block("item", number, level=self._list_depth(match[1], number)), match[2])
        elif match := _TERM.fullmatch(line):
            self._begin(Block("paragraph", number), f"**{match[1]}:** {match[2] or ''}")
        elif self._in_header and (match := _REVISION.fullmatch(line)):
            self._add(Block("field", number, match[1], label="revdate"))
        elif self._in_header and _AUTHOR.fullmatch(line):
            self._add(Block("field", number, line, label="author"))
        elif self._open:
            self._open_lines.append(line.strip())
        else:
            self._markers = []
            admonition = _ADMONITION.match(line)
            self._begin(
                Block("paragraph", number, aside=bool(admonition)), line[admonition.end() if admonition else 0 :]
            )

    def _list_depth(self, marker: str, line: int) -> int:
        marker = "1." if marker[0].isdigit() else marker
        if marker in self._markers:
            del self._markers[self._markers.index(marker) :]
        self._markers.append(marker)
        check_nesting(len(self._markers), line)
        return len(self._markers)

    def _table(self, lines: list[tuple[int, str]]) -> None:
        cells: list[tuple[int, list[str]]] = []
        columns = self._columns
        for number, line in lines:
            continued, *started = _CELL_START.split(line)
            if cells:
                cells[-1][1].append(continued)
            cells += [(number, [cell]) for cell in started]
            columns = columns or len(started)
        for start in range(0, len(cells), columns or 1):
            row = tuple(self._inline("\n".join(parts).strip()) for _, parts in cells[start : start + columns])
            self._add(Block("row", cells[start][0], level=min(start, 1), cells=row))
        self._columns = 0

    def _until(self, delimiter: str) -> list[tuple[int, str]]:
        content = []
        for number, line in self._lines:
            if line == delimiter:
                break
            content.append((number, line))
        return content

    def _begin(self, block: Block, text: str) -> None:
        self._close()
        self._open, self._open_lines = block, [text.strip()]

    def _add(self, block: Block) -> None:
        self._close()
        self.blocks.append(block)

    def _close(self) -> None:
        if self._open:
            self.blocks.append(replace(self._open, text=self._inline("\n".join(self._open_lines))))
        self._open = None

    def _inline(self, text: str) -> str:
        text = _USE_OF_ATTRIBUTE.sub(lambda match: self._attributes.get(match[1].lower(), match[0]), text, count=20)
        for pattern, replacement in _INLINE:
            text = pattern.sub(replacement, text)
        return text


def _declared_columns(line: str) -> int:
    match = re.search(r'cols="?([^"\]]{1,200})', line)
    if not match:
        return 0
    repeated = re.fullmatch(r"(\d{1,2})(?:\*.*)?", match[1])
    return int(repeated[1]) if repeated else len(re.split("[,;]", match[1]))
