"""reStructuredText, through docutils, with no directive run and no file read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser
from docutils.parsers.rst.states import Inliner

from kb.base.errors import Unreadable
from kb.sources.documents.guards import check_cells
from kb.sources.documents.markup.blocks import Block, check_nesting, too_deep

# docutils is several times slower than the other parsers.
MAX_LINES = 10_000

# Directives that only lay out or frame their content. The others become comments of the same width, for
# tables are drawn by column.
_FRAMES = "note|warning|important|attention|caution|tip|hint|admonition|topic|container|(?:list-|csv-)?table"
_OTHER_DIRECTIVE = re.compile(
    rf"(\.\. {{1,8}}(?:\|[^|\n]{{1,80}}\| {{1,8}})?)(?!(?:{_FRAMES})::)([\w:+.-]{{1,60}} ?)::", re.I
)
# Sites define their own directives for a banner that gives the document's standing.
_BANNER = re.compile(r"^\.\. +(?:rejected|withdrawn|superseded|deprecated)::(?: +[\d.]+$)?", re.M)
_CSV_TABLE = re.compile(r"csv-table::.*((?:\n(?:[ \t].*)?$)*+)", re.I | re.M)
# Emphasis is already spelt as in Markdown. Footnote marks and escaped spaces are dropped.
_INLINE = re.compile(
    r"``(?P<literal>.{1,300}?)``|(?::(?P<role>[\w:+.-]{1,30}):)?`(?P<content>[^`]{1,300}+)`(?P<link>_{1,2})?"
    r"|(?<!\S)(?P<name>[^\W_]{1,40}+)_(?=[\s.,;:)]|$)|\s?\[[#*\w-]{1,30}\]_|\\\s",
    re.S,
)
_TITLED_TARGET = re.compile(r"([^<>]*?)\s?<([^<>]+)>")
_LINK_ROLES = ("doc", "ref", "any")


def parse(text: str) -> list[Block]:
    if text.count("\n") > MAX_LINES:
        raise Unreadable(f"the reStructuredText document has more than {MAX_LINES:,} lines", MAX_LINES + 1)
    check_cells(sum(map(_cells_in_csv, _CSV_TABLE.findall(text))))
    text = _BANNER.sub(".. note::", text)
    document = utils.new_document("document", _settings())
    try:
        Parser(inliner=_raw_inliner()).parse(_OTHER_DIRECTIVE.sub(r"\1\2  ", text), document)
    except RecursionError as error:
        raise too_deep(1) from error
    except Exception as error:  # docutils fails in many ways on malformed tables and sections.
        raise Unreadable("the file is not well-formed reStructuredText") from error
    targets = {
        name: node["refuri"] for node in document.findall(nodes.target) if "refuri" in node for name in node["names"]
    }
    return list(_Walk(targets).children(document, 0))


def _cells_in_csv(table: str) -> int:
    """docutils fills each row up to the length of the longest."""
    rows = table.split("\n")
    return len(rows) * max(row.count(",") for row in rows)


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = settings.warning_stream = False
    settings.line_length_limit = 10**7
    return settings


def _raw_inliner() -> Inliner:
    """Leaves inline markup as it is. docutils knows none of Sphinx's roles, and takes minutes over unpaired marks."""
    inliner = Inliner()
    # A subclass would lose its patterns in some versions of docutils.
    vars(inliner)["parse"] = lambda text, *_: ([nodes.Text(text)], [])
    return inliner


class _Walk:
    def __init__(self, targets: dict[str, str]) -> None:
        # The addresses of links that are given by name.
        self.targets = targets
        self.line = 1
        self.sections = 0
        self.lists = 0
        self.opens_item = False

    def children(self, parent: nodes.Element, depth: int) -> Iterator[Block]:
        check_nesting(depth // 2, self.line)
        for before, node in zip([None, *parent.children], parent.children, strict=False):
            if isinstance(node, nodes.comment) and isinstance(before, nodes.paragraph):
                # Most likely the code or the figure that the paragraph introduces.
                yield Block("code", self.line, level=self.lists)
            elif isinstance(node, nodes.Element) and not isinstance(node, nodes.Invisible | nodes.footnote):
                yield from self._blocks(node, depth + 1)

    def _blocks(self, node: nodes.Element, depth: int) -> Iterator[Block]:
        if isinstance(node, nodes.TextElement):
            self.line = node.line or self.line
        if isinstance(node, nodes.system_message):
            return
        if isinstance(node, nodes.section):
            self.sections += 1
            yield from self.children(node, depth)
            self.sections -= 1
        elif isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
            # docutils gives the line of the underline.
            yield Block("heading", max(self.line - 1, 1), self._inline(node), self.sections)
        elif isinstance(node, nodes.literal_block | nodes.doctest_block):
            yield Block("code", self.line, node.astext(), self.lists)
        elif isinstance(node, nodes.TextElement):
            yield Block("item" if self.opens_item else "paragraph", self.line, self._inline(node), self.lists)
            self.opens_item = False
        elif isinstance(node, nodes.field):
            self.line = node.line or self.line
            yield Block("field", self.line, self._paragraphs(node), label=node[0].astext())
        elif isinstance(node, nodes.table):
            for index, row in enumerate(node.findall(nodes.row)):
                self.line = next((each.line for each in row.findall(nodes.paragraph) if each.line), self.line)
                yield Block("row", self.line, level=min(index, 1), cells=tuple(map(self._paragraphs, row.children)))
        elif isinstance(node, nodes.list_item):
            self.lists += 1
            self.opens_item = True
            yield from self.children(node, depth)
            self.lists -= 1
            self.opens_item = False
        elif isinstance(node, nodes.Admonition):
            yield from (replace(block, aside=True) for block in self.children(node, depth))
        else:
            yield from self.children(node, depth)

    def _paragraphs(self, node: nodes.Node) -> str:
        found = node.findall(nodes.paragraph)
        return "\n".join(self._inline(each) for each in found if not isinstance(each.parent, nodes.system_message))

    def _inline(self, node: nodes.Node) -> str:
        return _INLINE.sub(lambda match: _as_markdown(match, self.targets), node.astext())


def _as_markdown(match: re.Match[str], targets: dict[str, str]) -> str:
    if match["literal"]:
        return match[0] if "`" in match["literal"] else f"`{match['literal']}`"
    if not match["content"]:
        return match["name"] or ""
    role, content = (match["role"] or "").lower(), match["content"]
    titled = _TITLED_TARGET.fullmatch(content)
    text, target = (titled[1] or titled[2], titled[2]) if titled else (content.lstrip("~!"), content)
    if role in ("pep", "rfc") and not titled:
        return f"{role.upper()} {text.partition('#')[0]}"
    if match["link"] and (address := targets.get(nodes.fully_normalize_name(target.removesuffix("_")))):
        return f"[{text}]({address})"
    if role in _LINK_ROLES or (match["link"] and titled):
        return f"[{text}]({'-'.join(target.split())})"
    return text if titled or match["link"] or role in ("term", "abbr") else f"`{text}`"
