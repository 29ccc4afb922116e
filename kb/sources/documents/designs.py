"""Reads free-form design documents into paragraphs, each with any decision that it states."""

import re
from collections.abc import Iterator
from functools import cache, partial

from msgspec import Struct

from kb.base.privacy import Redactor
from kb.records.vocabulary import Status
from kb.sources.chats.quotes import located
from kb.sources.documents import markup
from kb.sources.documents.fields.statuses import stated_status
from kb.sources.documents.guards import check_parsable, readable_text
from kb.sources.documents.labels import with_labels
from kb.sources.documents.location import may_be_design, names_design
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import Outline
from kb.sources.documents.patience import in_time
from kb.sources.documents.statements import Statement, stated_by_heading, stated_in

__all__ = ["Design", "Paragraph", "Statement", "holds_quote", "read_design"]

_CHOICES = r"(?:key|design|architectur\w+|technical|technology) (?:decisions|choices)"
_LIST_OF_CHOICES = re.compile(rf"(?i)[\W\d]*(?:\w+ )?{_CHOICES}(?: (?:and|&) [\w-]+)?\W*")
_DESIGN_SECTION = re.compile(rf"(?i)\b(?:{_CHOICES}|alternatives considered|design rationale|trade-?offs)\b")
# A choice in bold, and then its explanation.
_BOLD_LEAD = re.compile(r"\*\*(?P<what>[^*]{6,110}?)[.:]?\*\*[\s:.—–-]+(?P<why>\S.{20,})")


class Paragraph(Struct):
    heading: str
    # Without markup, and with secrets hidden.
    text: str
    statement: Statement | None = None


class Design(Struct):
    status: Status
    paragraphs: list[Paragraph]


@in_time
def read_design(path: str, data: bytes) -> Design | None:
    """Of a document that is not named as a design, only the sections that are. Raises `Unreadable`."""
    if not may_be_design(path):
        return None
    text = readable_text(data)
    title = re.search(r"(?m)^[#=] .*", text[:2000])
    is_design = names_design(f"{path} {title[0] if title else ''}")
    if not (is_design or _DESIGN_SECTION.search(text)):
        return None
    blocks = _blocks(path, text)
    status = stated_status(Outline(with_labels(blocks)))[0]
    if status not in ("unknown", "accepted", "proposed"):
        return None
    paragraphs = list(_paragraphs(blocks, whole=is_design))
    return Design("proposed" if status == "proposed" else "accepted", paragraphs) if paragraphs else None


@in_time
def holds_quote(path: str, data: bytes, quote: str) -> bool:
    """Whatever its markup and line breaks now are. Raises `Unreadable`."""
    redactor = Redactor()
    text = "\n\n".join(_plain(_text_of(block), redactor) for block in _blocks(path, readable_text(data)))
    return located(quote, text, 0) is not None


def _blocks(path: str, text: str) -> list[Block]:
    check_parsable(text)
    return markup.parse(path, text)


def _plain(markdown: str, redactor: Redactor) -> str:
    return redactor.redact(inline.plain(markdown))


def _text_of(block: Block) -> str:
    return " | ".join(block.cells) or block.text


def _paragraphs(blocks: list[Block], *, whole: bool) -> Iterator[Paragraph]:
    # A heading is asked for again with each paragraph under it.
    plain = cache(partial(_plain, redactor=Redactor()))
    headings: list[Block] = []
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if block.kind == "heading":
            headings = [*(one for one in headings if one.level < block.level), block]
        is_inside = whole or any(_DESIGN_SECTION.search(one.text) for one in headings)
        if block.kind in ("paragraph", "item", "row") and is_inside and (text := plain(_text_of(block))):
            *_, above, heading = ["", "", *(plain(one.text) for one in headings[-2:])]
            following = plain(_text_of(after)) if after else ""
            statement = None if block.kind == "row" else stated_in(text, heading, following)
            if statement is None and _LIST_OF_CHOICES.fullmatch(heading) and block.level <= 1:
                lead = _BOLD_LEAD.match(" ".join(block.text.split()))
                statement = stated_by_heading(plain(lead["what"]), text) if lead else None
            elif statement is None and _LIST_OF_CHOICES.fullmatch(above) and before and before.kind == "heading":
                statement = stated_by_heading(heading, text) if block.kind == "paragraph" else None
            yield Paragraph(heading, text, statement)
