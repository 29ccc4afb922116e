"""A log with a list item for each decision."""

import re
from collections.abc import Iterator

from kb.sources.documents.fields.titles import Title, parse_title, without_prefix
from kb.sources.documents.labels import with_labels
from kb.sources.documents.languages import role_of
from kb.sources.documents.logs.entry import Claim, LogEntry, line_at, links_to_document, title_from_text
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import under_item

_BOLD_OPENING = re.compile(r"\*\*(.{1,300}?)\*\*[\s:.–—-]*(\S.*)", re.S)


def marked_entries(blocks: list[Block], claim: Claim) -> list[LogEntry]:
    """Items that open with a date or a number."""
    found = list(items(blocks)) if claim >= Claim.NAMED else []
    marked = [entry for entry in found if entry.title.date or entry.title.series]
    return marked if 2 * len(marked) > len(found) else []


def bare_entries(blocks: list[Block], claim: Claim) -> list[LogEntry]:
    return list(items(blocks)) if claim == Claim.SOLE else []


def items(blocks: list[Block]) -> Iterator[LogEntry]:
    for index, item in enumerate(blocks):
        is_own = item.kind == "item" and item.level == 1 and role_of(item.label) in (None, "decision")
        if is_own and not _is_link(item.text):
            title, text = _title_and_text(item)
            details = under_item(blocks, index)
            body = [*with_labels([Block("paragraph", item.line, text)]), *details]
            yield LogEntry(title, body, item.line, line_at(blocks, index + 1 + len(details)))


def _is_link(text: str) -> bool:
    """An index's item opens with a link to the record, after its number or date at most."""
    link = inline.LINK.search(text[: inline.MAX_CHARACTERS])
    return link is not None and links_to_document(link[0]) and len(text[: link.start()].split()) <= 3


def _title_and_text(item: Block) -> tuple[Title, str]:
    bold = _BOLD_OPENING.match(item.text)
    if bold and (title := parse_title(bold[1], item.line)).text:
        return title._replace(text=title.text.rstrip(".:")), bold[2] if title.date or title.series else item.text
    return title_from_text(item.text, item.line), without_prefix(item.text, item.line)
