"""Completes a title with what the file's name and header say: its number, series and date."""

import re
from collections import Counter

from kb.sources.documents.copied_titles import is_unrelated
from kb.sources.documents.fields.titles import Title, parse_title
from kb.sources.documents.location import Location, is_known_series
from kb.sources.documents.names import SERIES, Name
from kb.sources.documents.outline import Outline
from kb.sources.documents.paths import stem
from kb.sources.documents.reading import WrittenDate

# A heading left over from the template, perhaps after the project's name.
_GENERIC_TITLE = re.compile(r"(?:.* [-–—] )?(?:adr|(?:architectur(?:e|al) )?decision record)(?: template)?", re.I)
_CODE_OR_ADDRESS = re.compile(r"`[^`]*`|\]\([^\s()]*|[^\s\[]{0,80}/[^\s\]]*")


def completed(title: Title, path: str, location: Location, outline: Outline) -> Title:
    """Headings get copied from record to record, so the file's name has the last word on the number."""
    name = location.name
    if _is_named_after_a_thing(title, name):
        title = title._replace(text=title.prefix + title.text, series="", number=None)
    text = title.text
    if not text or (_GENERIC_TITLE.fullmatch(text) and name.subject):
        text = _named(path, name, outline)
    fields = [parse_title(block.text, 1) for section in outline.fields("number") for block in section.blocks[:1]]
    numbers = (name.number, title.number, *(field.number for field in fields))
    number = next((each for each in numbers if each is not None), None)
    usual = "ADR" if location.among_decisions or outline.fields("decision") else ""
    series = name.series or title.series or location.series or _series_in_header(outline, number) or usual
    date = WrittenDate(name.date.isoformat(), (name.date,)) if name.date else title.date
    return Title(text, series, number, date, title.remark)


def title_by_name(title: str, path: str, name: Name, outline: Outline) -> str:
    """Empty, unless a numbered or dated file is named after something other than its title."""
    return _named(path, name, outline) if name.is_serial and is_unrelated(title, name.subject) else ""


def _named(path: str, name: Name, outline: Outline) -> str:
    return _as_spelt(re.findall(r"[^-_\s]+", name.subject or stem(path)) or [path], outline)


def _as_spelt(name_words: list[str], outline: Outline) -> str:
    """A file's name as a title, with "RFC" or "PostgreSQL" in the capitals that the prose mostly gives them."""
    prose = " ".join(block.text for block in outline.blocks[:200] if block.kind != "code")
    counts = Counter(re.findall(r"\w+", _CODE_OR_ADDRESS.sub(" ", prose)))
    usual = {spelling.lower(): spelling for spelling, _ in reversed(counts.most_common())}
    spelt = [usual[word] if any(map(str.isupper, usual.get(word, "")[1:])) else word for word in name_words]
    first = spelt[0].capitalize() if spelt[0].islower() else spelt[0]
    return " ".join([first, *spelt[1:]])


def _is_named_after_a_thing(title: Title, name: Name) -> bool:
    """In "S3: one bucket a tenant" the opening only looks like a record's number."""
    if not title.series or is_known_series(title.series) or title.series == name.series or title.number == name.number:
        return False
    if re.search(r"(?<!\d)0\d", title.prefix):
        return False
    return name.number is not None or "-" not in title.prefix.rstrip("- ")


def _series_in_header(outline: Outline, number: int | None) -> str:
    """The header may name the series beside the document's own number, as in "RFC PR: rfcs#230" or "SE-0274"."""
    header = "\n".join(
        f"{block.label} {block.text[:300]}" for block in outline.preamble[:20] if block.level or block.label
    )
    known = "|".join(SERIES)
    match = re.search(rf"\b([A-Z]{{2,4}})-0*{number}\b|\b((?i:{known}))s?(?:[ #]|/pull/)0*{number}\b", header)
    return (match[1] or match[2]).upper() if match else ""
