"""A log with a heading for each decision."""

from collections.abc import Iterator

from kb.sources.documents.fields.titles import Title, parse_title
from kb.sources.documents.languages import role_of
from kb.sources.documents.languages.language import Role
from kb.sources.documents.location import is_decision_series, names_decisions
from kb.sources.documents.logs import lists
from kb.sources.documents.logs.entry import Claim, LogEntry, line_at, links_to_document, title_from_text
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import Outline, block_role, under_heading
from kb.sources.documents.words import words

_REASONS: set[Role] = {"context", "rationale", "motivation", "alternatives", "options", "consequences"}


def marked_entries(blocks: list[Block], claim: Claim) -> list[LogEntry]:
    """Entries that show what they are, by a number, a date or their own sections."""
    entries = list(_entries(blocks, min(claim, Claim.NAMED)))
    return entries if claim >= Claim.NAMED or len(entries) >= 2 else []


def bare_entries(blocks: list[Block], claim: Claim) -> list[LogEntry]:
    """In a file that can be nothing but a log, every heading with text under it."""
    return list(_entries(blocks, claim)) if claim == Claim.SOLE else []


def _entries(blocks: list[Block], claim: Claim) -> Iterator[LogEntry]:
    # The headings above the present one. A log may group its entries under their date.
    groups: list[tuple[int, Title]] = []
    end = 0
    for index, heading in enumerate(blocks):
        if index < end or heading.kind != "heading" or role_of(heading.text) or links_to_document(heading.text):
            continue
        title = parse_title(heading.text, heading.line)
        groups = [(level, group) for level, group in groups if level < heading.level]
        body = _body(blocks, index, title)
        if not _is_entry(title, Outline(body), claim):
            groups.append((heading.level, title))
            continue
        end = index + 1 + len(body)
        date = title.date or next((group.date for _, group in reversed(groups) if group.date), None)
        yield from _entries_under(title._replace(date=date), heading.line, body, line_at(blocks, end))


def _entries_under(title: Title, line: int, body: list[Block], next_line: int | None) -> Iterator[LogEntry]:
    if title.text:
        yield LogEntry(title, body, line, next_line)
    elif title.number is None and body[0].kind == "item" and not body[0].label:
        # A day's heading, over the decisions of that day.
        for entry in lists.items(body):
            yield entry._replace(title=entry.title._replace(date=title.date), next_line=entry.next_line or next_line)
    else:
        stated = [block for section in Outline(body).find("title", "decision") for block in section.blocks]
        text = next((block.text for block in [*stated, *body] if block.text and block.kind != "code"), "")
        yield LogEntry(title._replace(text=title_from_text(text, line).text), body, line, next_line)


def _body(blocks: list[Block], index: int, title: Title) -> list[Block]:
    """Some logs put "Context" and "Decision" at the same rank as the entry's own heading."""
    end = index + 1 + len(under_heading(blocks, index))
    while title.series and end < len(blocks) and blocks[end].level == blocks[index].level:
        if role_of(blocks[end].text) in (None, "other"):
            break
        end += 1 + len(under_heading(blocks, end))
    return blocks[index + 1 : end]


def _is_entry(title: Title, body: Outline, claim: Claim) -> bool:
    if not body.blocks or _is_pointer(body) or (title.number is None and names_decisions(title.text)):
        return False
    roles = {section.role for section in body.sections if section.is_prominent}
    reasons = bool(roles & _REASONS)
    if claim == Claim.NONE:
        is_filed = "status" in roles or is_decision_series(title.series) or title.date is not None
        return "decision" in roles and reasons and is_filed
    if claim < Claim.NAMED:
        return "decision" in roles or (reasons and ("status" in roles or bool(title.series)))
    if reasons or roles & {"decision", "status", "date"} or (title.series and title.number is not None):
        return True
    groups_others = any(block.kind == "heading" and not block_role(block) for block in body.blocks)
    return not groups_others and (claim == Claim.SOLE or title.number is not None or title.date is not None)


def _is_pointer(body: Outline) -> bool:
    """An index gives a line or two about each record, and links to it."""
    if len(body.blocks) > 4 or "decision" in body.roles:
        return False
    links = (block.text for block in body.blocks if links_to_document(block.text))
    return any(len(words(inline.LINK.sub("", text[: inline.MAX_CHARACTERS]))) <= 4 for text in links)
