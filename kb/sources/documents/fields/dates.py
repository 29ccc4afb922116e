"""Reads dates in any common spelling, and chooses the one that dates a decision."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from dateutil import parser

from kb.sources.documents.fields.statuses import status_in
from kb.sources.documents.languages import LANGUAGES
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import Outline
from kb.sources.documents.reading import Note, WrittenDate
from kb.sources.documents.words import fold

_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|e|\.?[ºª°])?"
_MONTH = r"(?P<month>[^\W\d_]{3,12})\.?"
_GAP = r"[\s,./-]{0,3}"
_SPELLINGS = tuple(
    re.compile(rf"(?<![^\W_])(?<!\d[./]){pattern}(?!\d|\.\d)", re.I)
    for pattern in (
        rf"(?P<year>{_YEAR})(?P<mark>[-/._ ]|\. )(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<year>{_YEAR})(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<day>\d\d?)(?P<either>[-/ ]|\. ?)(?P<month>\d\d?)(?P=either)(?P<year>{_YEAR}|\d\d)",
        rf"{_DAY}{_GAP}(?:(?:of|de) |d')?{_MONTH}{_GAP}(?:del? )?(?P<year>{_YEAR}|(?<=[-/])\d\d)",
        rf"{_MONTH}{_GAP}(?:the )?{_DAY}[\s,./-]{{1,3}}(?P<year>{_YEAR})",
        rf"(?P<year>{_YEAR}){_GAP}{_MONTH}{_GAP}{_DAY}",
    )
)
_DASHES = str.maketrans("‐‑‒–−", "-----")
_ENGLISH = parser.parserinfo()
_LONGEST_DATE_LINE = 60


def find_date(text: str, line: int) -> WrittenDate | None:
    """The first whole date in plain text."""
    text = text[:300].translate(_DASHES)
    matches = [match for spelling in _SPELLINGS for match in spelling.finditer(text)]
    dates = (_read(match, line) for match in sorted(matches, key=lambda match: match.start()))
    return next(filter(None, dates), None)


def decision_date(outline: Outline, named: WrittenDate | None) -> tuple[WrittenDate | None, list[Note]]:
    """The date that a decision gives itself. `named` is the one in its file's name or its entry's heading."""
    date = next(_candidates(outline, named), None)
    if date is None:
        for section in outline.fields("date", "created"):
            value = inline.plain(section.blocks[0].text) if section.blocks else ""
            if re.search(r"\d", value):
                return None, [
                    Note(f'the date "{value[:60]}" names no single day, and is left out', section.opener.line)
                ]
    return date, []


def _candidates(outline: Outline, named: WrittenDate | None) -> Iterator[WrittenDate]:
    """The most telling dates first."""
    for section in outline.fields("date", "created"):
        yield from _dates_in(section.own_blocks[:3])
    yield from _dates_in([block for block in outline.preamble[:6] if _is_date_line(block)])
    for section in outline.fields("status"):
        # The day on which a decision was replaced is not its own.
        yield from _dates_in([block for block in section.own_blocks[:3] if not _is_retirement(block)])
    if named:
        yield named
    for section in outline.find("date"):
        yield from _dates_in(section.own_blocks[:1])
    for section in outline.find("history"):
        yield from sorted(_dates_in(section.blocks[:50]), key=lambda date: date.days[0])
    for section in outline.fields("deciders", "authors", "updated"):
        yield from _dates_in(section.own_blocks[:1])


def _is_date_line(block: Block) -> bool:
    return not block.label and len(block.text) <= _LONGEST_DATE_LINE and "](" not in block.text


def _is_retirement(block: Block) -> bool:
    return status_in(block.text) in ("superseded", "deprecated") or "](" in block.text


def _dates_in(blocks: list[Block]) -> Iterator[WrittenDate]:
    for block in blocks:
        if block.kind != "code" and (
            date := find_date(inline.plain(block.text or " | ".join(block.cells)), block.line)
        ):
            yield date


def _read(match: re.Match[str], line: int) -> WrittenDate | None:
    month = int(match["month"]) if match["month"].isdigit() else _month_number(match["month"])
    if month is None:
        return None
    # dateutil would place a two-digit year by today's date.
    year = int(match["year"]) if len(match["year"]) == 4 else datetime.datetime.strptime(match["year"], "%y").year
    day, separator = int(match["day"]), match.groupdict().get("either")
    day_first = _day(year, month, day)
    month_first = _day(year, day, month) if separator else None
    if separator and separator.startswith(".") and day_first:
        return WrittenDate(match[0], (day_first,), line)
    days = tuple(dict.fromkeys(filter(None, (day_first, month_first))))
    if separator and bool(day_first) != bool(month_first):
        return WrittenDate(match[0], days, line, "day first" if day_first else "month first")
    return WrittenDate(match[0], days, line) if days else None


def _day(year: int, month: int, day: int) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date(year, month, day)
    return None


def _month_number(name: str) -> int | None:
    return _ENGLISH.month(name) or _month_names().get(fold(name))


@cache
def _month_names() -> dict[str, int]:
    from babel.dates import get_month_names

    names: dict[str, int] = {}
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            # Slavic languages and Finnish inflect a month's name inside a date.
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language.locale).items():
                    names.setdefault(fold(name), number)
    return names
