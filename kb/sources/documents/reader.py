"""Takes one file from its bytes to its decisions."""

import re
from collections.abc import Mapping

from kb.base.errors import Unreadable
from kb.sources.documents import markup
from kb.sources.documents.entries import describe
from kb.sources.documents.found import Excerpt
from kb.sources.documents.guards import check_parsable, readable_text
from kb.sources.documents.labels import with_labels
from kb.sources.documents.location import Location, locate
from kb.sources.documents.logs import may_be_log, split_log
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.markup.headers import sidecar_fields
from kb.sources.documents.names import SERIES
from kb.sources.documents.outline import Outline
from kb.sources.documents.paths import stem
from kb.sources.documents.reading import Reading, WrittenDate
from kb.sources.documents.recognition import NOT_A_RECORD, is_worth_parsing, judge
from kb.sources.documents.titles import Title, parse_title, take_title

_INVISIBLE = re.compile(r"\x1b\[[\d;]{0,20}m|[\x01-\x08\x0b-\x1f\x7f-\x9f\u00ad\u200b\ufeff]")
# A heading left over from the template, perhaps after the project's name.
_GENERIC_TITLE = re.compile(r"(?:.* [-–—] )?(?:adr|(?:architectur(?:e|al) )?decision record)(?: template)?", re.I)


def read(path: str, data: bytes, sidecar_data: Mapping[str, bytes], included: bool) -> Reading:
    location = locate(path)
    if location.objection and not included:
        return Reading(doubt=location.objection)
    text = _as_typed(readable_text(data))
    if not text.strip() and (included or (location.is_suggestive and location.name.is_serial)):
        raise Unreadable("the file is empty")
    if not (included or sidecar_data or is_worth_parsing(location, text)):
        return Reading(doubt=NOT_A_RECORD)
    title, outline = _parse(path, text, _sidecar_blocks(sidecar_data))
    if log := split_log(location, title, outline, included=included):
        return Reading(entries=tuple(describe(entry.title, Outline(entry.blocks), entry.anchor) for entry in log))
    doubt, neighbours_decide = (
        ("", False) if included else judge(location, title, outline, has_sidecar=bool(sidecar_data))
    )
    if doubt and not neighbours_decide:
        return Reading(doubt=doubt)
    return Reading(entries=(describe(_completed(title, path, location, outline), outline),), doubt=doubt)


def excerpts(path: str, data: bytes) -> dict[str, Excerpt]:
    text = readable_text(data)
    found = {"": Excerpt(text)}
    location = locate(path)
    if may_be_log(location):
        title, outline = _parse(path, _as_typed(text), [])
        lines = text.split("\n")
        # Whether kb.yaml includes the file is not known here, so both ways of splitting it are served.
        for included in (True, False):
            for entry in split_log(location, title, outline, included=included):
                end = max(entry.next_line - 1, entry.line) if entry.next_line else None
                found[entry.anchor] = Excerpt("\n".join(lines[entry.line - 1 : end]).rstrip(), entry.line)
    return found


def _as_typed(text: str) -> str:
    """Without what pasting leaves behind: unusual spaces, invisible marks and terminal colours."""
    return _INVISIBLE.sub("", re.sub(r"[\u00a0\u2000-\u200a\u202f\u2028\u2029]", " ", text))


def _parse(path: str, text: str, sidecar: list[Block]) -> tuple[Title, Outline]:
    check_parsable(text)
    title, blocks = take_title([*sidecar, *with_labels(markup.parse(path, text))])
    return title, Outline(blocks)


def _sidecar_blocks(sidecar_data: Mapping[str, bytes]) -> list[Block]:
    blocks = []
    for path, data in sorted(sidecar_data.items()):
        try:
            text = readable_text(data)
        except Unreadable as error:
            raise Unreadable(f"{path} cannot be read: {error.message}") from error
        blocks += sidecar_fields(path, text)
    return blocks


def _completed(title: Title, path: str, location: Location, outline: Outline) -> Title:
    """Headings get copied from record to record, so the file's name has the last word on the number."""
    name = location.name
    text = title.text
    if not text or (_GENERIC_TITLE.fullmatch(text) and name.subject):
        text = " ".join(re.split(r"[-_\s]+", name.subject or stem(path))).strip() or path
        text = text[0].upper() + text[1:]
    fields = [parse_title(block.text, 1) for section in outline.fields("number") for block in section.blocks[:1]]
    numbers = (name.number, title.number, *(field.number for field in fields))
    number = next((each for each in numbers if each is not None), None)
    usual = "ADR" if location.among_decisions or outline.fields("decision") else ""
    series = name.series or title.series or location.series or _series_in_header(outline, number) or usual
    date = WrittenDate(name.date.isoformat(), (name.date,)) if name.date else title.date
    return Title(text, series, number, date, title.remark)


def _series_in_header(outline: Outline, number: int | None) -> str:
    """The header may name the series beside the document's own number, as in "RFC PR: rfcs#230" or "SE-0274"."""
    header = "\n".join(
        f"{block.label} {block.text[:300]}" for block in outline.preamble[:20] if block.level or block.label
    )
    known = "|".join(SERIES)
    match = re.search(rf"\b([A-Z]{{2,4}})-0*{number}\b|\b((?i:{known}))s?(?:[ #]|/pull/)0*{number}\b", header)
    return (match[1] or match[2]).upper() if match else ""
