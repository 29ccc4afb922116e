"""Splits a file that holds many decisions: under headings, in a table, or in a list."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kb.base.errors import Unreadable
from kb.sources.documents.labels import runs, with_labels
from kb.sources.documents.languages import has_cue, role_of
from kb.sources.documents.languages.language import Role
from kb.sources.documents.location import (
    Location,
    is_decision_series,
    mentions_decisions,
    names_decisions,
    names_template,
)
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.names import label
from kb.sources.documents.outline import Outline, block_role, under_heading, under_item
from kb.sources.documents.paths import is_document
from kb.sources.documents.prose import sentences
from kb.sources.documents.titles import Title, parse_title
from kb.sources.documents.words import slug, words

MAX_ENTRIES = 2000

_REASONS: set[Role] = {"context", "rationale", "motivation", "alternatives", "options", "consequences"}
_PLACEHOLDER = re.compile(r"(?:\w+[- ])?(?:n{1,4}|x{3,4}|yyyy.mm.dd)\s*[-–—:.]|[\[{<].*[\]}>]$|title$", re.I)
_BOLD_OPENING = re.compile(r"\*\*(.+?)\*\*[\s:.–—-]*(.*)", re.S)


class LogEntry(NamedTuple):
    title: Title
    blocks: list[Block]
    line: int
    # The line of whatever follows it, if anything does.
    next_line: int | None
    anchor: str = ""


def may_be_log(location: Location) -> bool:
    """A numbered file is one decision, however many parts that has."""
    return not location.name.is_serial or location.is_named_as_log


def split_log(location: Location, title: Title, outline: Outline, *, included: bool) -> list[LogEntry]:
    """The entries of a log, or nothing if the document is not one."""
    if not may_be_log(location) or _is_one_record(location, title, outline):
        return []
    hinted = included or mentions_decisions(location.name.subject) or mentions_decisions(title.text)
    # A folder's README introduces its records, in sections and lists that are not decisions.
    named = (location.is_named_as_log or names_decisions(title.text)) and not location.is_front_page
    blocks = outline.blocks
    entries = _under_headings(blocks, _is_marked if named else _is_shaped if hinted else _is_complete)
    if len(entries) < (1 if named else 2):
        entries = list(_in_tables(blocks)) if named or location.is_named_as_log or included else []
    if not entries and (named or included):
        entries = _in_list(blocks, dated_only=True)
    if not entries and named and location.is_named_as_log and not _is_about_records(location, blocks):
        entries = _under_headings(blocks, _is_plain) or _in_list(blocks, dated_only=False)
    if len(entries) > MAX_ENTRIES:
        raise Unreadable(f"the log has more than {MAX_ENTRIES:,} entries", entries[MAX_ENTRIES].line)
    return _anchored([entry for entry in entries if entry.title.text and not _is_sample(entry.title)])


def _is_one_record(location: Location, title: Title, outline: Outline) -> bool:
    if title.number is not None and title.series and not names_decisions(title.text):
        return True
    if outline.fields("decision") and outline.fields("status", "context"):
        return True
    return bool(outline.fields("status")) and not (
        mentions_decisions(location.name.subject) or mentions_decisions(title.text)
    )


def _is_about_records(location: Location, blocks: list[Block]) -> bool:
    """Whether the file explains or lists records that are kept elsewhere."""
    headings = " ".join(block.text for block in blocks if block.kind == "heading")
    return (
        location.among_decisions
        or has_cue("template", headings)
        or re.search(r"(?i)\badrs?\b", f"{location.name.subject} {headings}") is not None
    )


def _is_complete(title: Title, body: Outline) -> bool:
    """Enough to be an entry in a file that says nothing of decisions."""
    roles = _own_roles(body)
    return (
        "decision" in roles
        and bool(roles & _REASONS)
        and ("status" in roles or is_decision_series(title.series) or title.date is not None)
    )


def _is_shaped(title: Title, body: Outline) -> bool:
    roles = _own_roles(body)
    return "decision" in roles or (bool(roles & _REASONS) and ("status" in roles or bool(title.series)))


def _is_marked(title: Title, body: Outline) -> bool:
    """Enough in a file that calls itself a log."""
    is_numbered = bool(title.series) or title.number is not None or title.date is not None
    return bool(_own_roles(body) & {"decision", "status", "date", *_REASONS}) or (
        is_numbered and _is_plain(title, body)
    )


def _is_plain(title: Title, body: Outline) -> bool:
    """Any heading that does not group others."""
    return all(block_role(block) for block in body.blocks if block.kind == "heading") or (
        bool(title.series) and title.number is not None
    )


def _own_roles(body: Outline) -> set[Role]:
    return {section.role for section in body.sections if section.is_prominent}


def _under_headings(blocks: list[Block], is_entry: Callable[[Title, Outline], bool]) -> list[LogEntry]:
    entries: list[LogEntry] = []
    index = 0
    while index < len(blocks) and len(entries) <= MAX_ENTRIES:
        if blocks[index].kind == "heading" and (entry := _heading_entry(blocks, index, is_entry)):
            entries.append(entry)
            index += len(entry.blocks)
        index += 1
    return entries


def _heading_entry(blocks: list[Block], index: int, is_entry: Callable[[Title, Outline], bool]) -> LogEntry | None:
    heading, body = blocks[index], under_heading(blocks, index)
    if (
        role_of(heading.text)
        or (names_decisions(heading.text) and not re.search(r"\d", heading.text))
        or _links_to_document(heading.text)
    ):
        return None
    title = parse_title(heading.text, heading.line)
    if title.series:
        body = body + _sibling_sections(blocks, index + 1 + len(body), heading.level)
    outline = Outline(body)
    if not body or _is_pointer(body) or not is_entry(title, outline):
        return None
    if not title.text:
        title = title._replace(text=_first_sentence(outline))
    return LogEntry(title, body, heading.line, _line_at(blocks, index + 1 + len(body)))


def _sibling_sections(blocks: list[Block], start: int, level: int) -> list[Block]:
    """Some logs put "Context" and "Decision" at the same rank as the entry's own heading."""
    end = start
    while end < len(blocks) and blocks[end].level == level and role_of(blocks[end].text) not in (None, "other"):
        end += 1 + len(under_heading(blocks, end))
    return blocks[start:end]


def _is_pointer(body: list[Block]) -> bool:
    """An index gives a line or two about each record, and links to it."""
    return len(body) <= 4 and "decision" not in map(block_role, body) and any(_is_record_link(block) for block in body)


def _is_record_link(block: Block) -> bool:
    return _links_to_document(block.text) and len(words(inline.LINK.sub("", block.text))) <= 4


def _in_tables(blocks: list[Block]) -> Iterator[LogEntry]:
    for rows in runs(blocks):
        header = rows[0].cells
        roles = [role_of(cell) or ("number" if cell.strip("* ") == "#" else None) for cell in header]
        naming = next((roles.index(role) for role in ("title", "decision") if role in roles), None)
        explains = {"decision", "rationale", "motivation", "context"}.intersection(roles)
        if naming is None or not explains or 2 * sum(map(_is_index_row, rows[1:])) > len(rows) - 1:
            continue
        for row in rows[1:]:
            if len(row.cells) == len(header):
                fields = [
                    Block("field", row.line, cell, label=name) for name, cell in zip(header, row.cells, strict=True)
                ]
                title = parse_title(next(iter(sentences(row.cells[naming][: inline.MAX_CHARACTERS])), ""), row.line)
                if "number" in roles:
                    numbered = parse_title(row.cells[roles.index("number")], row.line)
                    title = title._replace(series=numbered.series, number=numbered.number)
                yield LogEntry(title._replace(text=title.text.rstrip(".")), fields, row.line, row.line + 1)


def _is_index_row(row: Block) -> bool:
    return any(map(_links_to_document, row.cells[:2]))


def _in_list(blocks: list[Block], *, dated_only: bool) -> list[LogEntry]:
    items = [
        index for index, block in enumerate(blocks) if block.kind == "item" and block.level == 1 and not block.label
    ]
    entries = [entry for index in items if (entry := _item_entry(blocks, index, dated_only))]
    return entries if len(entries) >= 2 and 2 * len(entries) > len(items) else []


def _item_entry(blocks: list[Block], index: int, dated_only: bool) -> LogEntry | None:
    item, details = blocks[index], under_item(blocks, index)
    if _links_to_document(item.text[:200]):
        return None
    bold = _BOLD_OPENING.match(item.text)
    title = parse_title(bold[1] if bold and parse_title(bold[1], item.line).text else item.text, item.line)
    if not (title.date or title.series or (bold and bold[2] and not dated_only)):
        return None
    text = bold[2] if bold and bold[2] else title.text
    body = [*with_labels([Block("paragraph", item.line, text)]), *details]
    title = title._replace(text=next(iter(sentences(title.text)), "").rstrip(".:"))
    return LogEntry(title, body, item.line, _line_at(blocks, index + 1 + len(details)))


def _first_sentence(outline: Outline) -> str:
    stated = [block for section in outline.find("title", "decision") for block in section.blocks]
    text = next((block.text for block in [*stated, *outline.blocks] if block.text and block.kind != "code"), "")
    return parse_title(next(iter(sentences(inline.plain(text))), ""), 1).text.rstrip(".:")


def _links_to_document(text: str) -> bool:
    targets = (link[2].partition("#")[0] for link in inline.LINK.finditer(text[: inline.MAX_CHARACTERS]))
    return any(target and (is_document(target) or "://" not in target) for target in targets)


def _line_at(blocks: list[Block], index: int) -> int | None:
    return blocks[index].line if index < len(blocks) else None


def _is_sample(title: Title) -> bool:
    return _PLACEHOLDER.match(title.text) is not None or names_template(title.text)


def _anchored(entries: list[LogEntry]) -> list[LogEntry]:
    """An entry is known by its number. Where two share that, or it has none, its title tells them apart."""
    numbers = [slug(label(entry.title.series, entry.title.number) or "") for entry in entries]
    uses = Counter(numbers)
    seen: Counter[str] = Counter()
    anchored = []
    for entry, number in zip(entries, numbers, strict=True):
        anchor = number if number and uses[number] == 1 else slug(f"{number} {entry.title.text}")[:80] or "entry"
        seen[anchor] += 1
        anchored.append(entry._replace(anchor=anchor if seen[anchor] == 1 else f"{anchor}-{seen[anchor]}"))
    return anchored
