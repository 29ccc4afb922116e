"""reStructuredText, through docutils, with no directive run and no file read."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from kb.base.errors import Unreadable
from kb.sources.documents.markup.blocks import Block, check_nesting, too_deep

# Directives that only lay out or frame their content. All others are turned into comments before parsing.
_ASIDES = "note|warning|important|attention|caution|tip|hint|admonition|list-table"
_OTHER_DIRECTIVE = re.compile(
    rf"(\.\. {{1,8}}(?:\|[^|\n]{{1,80}}\| {{1,8}})?)(?!(?:{_ASIDES})::)([\w:+.-]{{1,60}}) ?::", re.I
)
_ROLE = re.compile(r":([\w:+.-]{1,40}):`([^`]{1,300})`")
_TITLED_TARGET = re.compile(r"(.*\S)\s*<([^<>]+)>", re.S)
_LINK_ROLES = ("doc", "ref", "any")
# Private-use characters carry Sphinx's links through docutils, which does not know them.
_LINK_PARTS = str.maketrans({"\ue000": "[", "\ue001": "](", "\ue002": ")", "\ue003": "_"})
_MARKS: dict[type, str] = {nodes.literal: "`", nodes.strong: "**", nodes.emphasis: "*", nodes.title_reference: "`"}


def parse(text: str) -> list[Block]:
    document = utils.new_document("document", _settings())
    try:
        Parser().parse(_ROLE.sub(_without_role, _OTHER_DIRECTIVE.sub(r"\1\2 ", text)), document)
    except RecursionError as error:
        raise too_deep(1) from error
    except Exception as error:  # docutils fails in many ways on malformed tables and sections.
        raise Unreadable("the file is not well-formed reStructuredText") from error
    return list(_Walk().children(document, 0))


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = settings.warning_stream = False
    settings.line_length_limit = 10**7
    return settings


def _without_role(match: re.Match[str]) -> str:
    role, content = match[1].lower(), match[2]
    titled = _TITLED_TARGET.fullmatch(content)
    text, target = (titled[1], titled[2]) if titled else (content.lstrip("~!"), content)
    if role in ("pep", "rfc"):
        return text if titled else f"{role.upper()} {text.partition('#')[0]}"
    if role in _LINK_ROLES:
        return f"\ue000{text}\ue001{target.replace(' ', '-')}\ue002".replace("_", "\ue003")
    return text if titled or role in ("term", "abbr") else f"``{text}``"


class _Walk:
    def __init__(self) -> None:
        self.line = 1
        self.sections = 0
        self.lists = 0
        self.opens_item = False

    def children(self, parent: nodes.Element, depth: int) -> Iterator[Block]:
        check_nesting(depth // 2, self.line)
        for node in parent.children:
            if isinstance(node, nodes.Element) and not isinstance(node, nodes.Invisible | nodes.footnote):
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
            yield Block("heading", max(self.line - 1, 1), _inline(node), self.sections)
        elif isinstance(node, nodes.literal_block | nodes.doctest_block):
            yield Block("code", self.line, node.astext(), self.lists)
        elif isinstance(node, nodes.TextElement):
            yield Block("item" if self.opens_item else "paragraph", self.line, _inline(node), self.lists)
            self.opens_item = False
        elif isinstance(node, nodes.field):
            self.line = node.line or self.line
            yield Block("field", self.line, _paragraphs(node), label=node[0].astext())
        elif isinstance(node, nodes.table):
            for index, row in enumerate(node.findall(nodes.row)):
                self.line = next((each.line for each in row.findall(nodes.paragraph) if each.line), self.line)
                yield Block("row", self.line, level=min(index, 1), cells=tuple(map(_paragraphs, row.children)))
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


def _paragraphs(node: nodes.Node) -> str:
    found = node.findall(nodes.paragraph)
    return "\n".join(_inline(each) for each in found if not isinstance(each.parent, nodes.system_message))


def _inline(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return re.sub(r"([*<])", r"\\\1", node.astext()).translate(_LINK_PARTS)
    if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        return ""
    if mark := _MARKS.get(type(node)):
        return f"{mark}{node.astext().translate(_LINK_PARTS)}{mark}"
    text = "".join(map(_inline, node.children))
    if isinstance(node, nodes.reference) and node.get("refuri", text) != text:
        return f"[{text}]({node['refuri']})"
    return text
