"""Finds a document's title, and takes the number and date off its front."""

import re
from typing import NamedTuple

from kb.sources.documents.fields.dates import find_date
from kb.sources.documents.languages import STATUS_PHRASES, has_cue, role_of
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.names import SERIES, SERIES_PATTERN, tidy_series
from kb.sources.documents.outline import heading_role
from kb.sources.documents.reading import WrittenDate
from kb.sources.documents.words import fold

_MAX_TITLE = 200
_KIND = r"(?:(?:architectur(?:e|al) )?decision(?: record)?)"
_SEPARATOR = r"\s*[-–—:.)\]|·]+\s+|\s*[–—:]\s*"
_NUMBER = r"(?P<number>\d{1,6})[a-z]?"
_PREFIXES = (
    # The project's name may come first: "Shop - ADR-3 - Use PostgreSQL".
    re.compile(
        rf"(?:[\w ]{{1,30}} [-–—] )?\[?(?P<series>{SERIES_PATTERN}|{_KIND})(?: [A-Z]{{2,12}}(?=-))?[-_ :–—]{{0,3}}"
        rf"(?:#|n[or°º]\.? ?)?{_NUMBER}(?:{_SEPARATOR}|[-_\s\]]+|$)",
        re.I,
    ),
    re.compile(rf"\[?(?P<series>[A-Z]{{1,6}}(?:-[A-Z]{{1,6}})?)[- ]?{_NUMBER}(?:{_SEPARATOR}|$)"),
    re.compile(r"(?P<series>[A-Z]{1,6})[- ]?(?P<number>0\d{1,5})\s+"),
    re.compile(rf"(?P<series>)(?:[#\[]|N[or°º]\.? ?)?{_NUMBER}(?:\.\d+)*(?:{_SEPARATOR}|$)"),
    re.compile(r"(?P<series>)(?P<number>0\d{1,5})[-_.\s]+"),
)
_UNNUMBERED_PREFIX = re.compile(
    rf"\[?(?:(?P<series>{'|'.join(SERIES)}|(?-i:[A-Z]{{1,2}}EP))|{_KIND}|title)"
    r"(?:[- ]?[nx?]{3,5})?(?:\s*[:\]]\s*|\s+[-–—]\s+)",
    re.I,
)
_CLOSING_REMARK = re.compile(r"(?<!\s)\s*[(\[]([^()\[\]]{1,200})[)\]]$")
_ORNAMENT = re.compile(r"^[^\w\[(#\"'`“„«<{.@$/-]+")
_PUNCTUATION = " -–—:|·[](),"


class Title(NamedTuple):
    text: str = ""
    series: str = ""
    number: int | None = None
    date: WrittenDate | None = None
    # What stood in brackets after it, if that was a date or a status.
    remark: str = ""
    # The series and number as they were written.
    prefix: str = ""


def take_title(blocks: list[Block], *, may_be_log: bool) -> tuple[Title, list[Block]]:
    """The document's title, and its blocks without the heading that gave it."""
    named = next((block for block in blocks[:40] if role_of(block.label) == "title" and block.text), None)
    is_untitled_log = may_be_log and _opens_with_entries(blocks)
    heading = None if is_untitled_log else _title_heading(blocks, has_title_field=named is not None)
    titles = [parse_title(block.text, block.line) for block in (heading, named) if block]
    text = next((title.text for title in titles if title.text), "")
    title = next((title for title in titles if title.number is not None), titles[0] if titles else Title())
    return title._replace(text=text), [block for block in blocks if block is not heading]


def parse_title(markdown: str, line: int) -> Title:
    text = _ORNAMENT.sub("", inline.plain(markdown))
    date, text = _take_date(text, line)
    series, number, prefix = "", None, ""
    if match := next(filter(None, (pattern.match(text) for pattern in _PREFIXES)), None):
        series = "ADR" if " " in match["series"] else tidy_series(match["series"])
        number, prefix, text = int(match["number"]), match[0], text[match.end() :]
    elif match := _UNNUMBERED_PREFIX.match(text):
        series, text = tidy_series(match["series"] or ""), text[match.end() :]
    if date is None:
        date, text = _take_date(text, line)
    remark = ""
    if (closing := _CLOSING_REMARK.search(text)) and _is_bookkeeping(closing[1], line):
        remark, text = closing[1], text[: closing.start()]
    return Title(_cut(_ORNAMENT.sub("", text).strip()), series, number, date or find_date(remark, line), remark, prefix)


def without_prefix(markdown: str, line: int) -> str:
    """A list item's text without the date or number that opens it, and with its markup."""
    title = parse_title(markdown, line)
    opening = title.text.partition(" ")[0]
    start = re.search(rf"[*`\[]*{re.escape(opening)}", markdown[: inline.MAX_CHARACTERS])
    return markdown[start.start() :] if start and (title.date or title.number is not None) else markdown


def _take_date(text: str, line: int) -> tuple[WrittenDate | None, str]:
    date = find_date(text, line)
    if date and text.lstrip("[(").startswith(date.text):
        return date, text.lstrip("[(")[len(date.text) :].lstrip(_PUNCTUATION)
    return None, text


def _is_bookkeeping(remark: str, line: int) -> bool:
    return fold(remark) in STATUS_PHRASES or has_cue("superseded_by", remark) or find_date(remark, line) is not None


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_TITLE else text[:_MAX_TITLE].rsplit(" ", 1)[0] + "…"


def _opens_with_entries(blocks: list[Block]) -> bool:
    """Whether the first heading is only the first of several that are numbered or dated alike."""
    headings = [block for block in blocks if block.kind == "heading" and not role_of(block.text)]
    peers = [parse_title(each.text, each.line) for each in headings[:50] if each.level <= headings[0].level][:2]
    return len(peers) == 2 and (all(peer.date for peer in peers) or all(peer.number is not None for peer in peers))


def _title_heading(blocks: list[Block], *, has_title_field: bool) -> Block | None:
    headings = [block for block in blocks if block.kind == "heading"]
    if not headings:
        return None
    first = headings[0]
    stands_alone = all(other.level > first.level for other in headings[1:])
    if heading_role(first):
        is_field = heading_role(first) in ("status", "date") or (has_title_field and first.level > 1)
        return first if stands_alone and not is_field and (len(headings) > 1 or first.level == 1) else None
    if parse_title(first.text, first.line).series or (stands_alone and not (has_title_field and first.level > 1)):
        return first
    opens_document = next(block for block in blocks if block.kind != "field") is first
    return first if not has_title_field and (opens_document or first.level == 1) else None
