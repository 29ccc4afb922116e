"""The form of one document, with slots in place of what it says."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from kb.records.vocabulary import Status
from kb.sources.documents.fields.statuses import status_in
from kb.sources.documents.fields.titles import take_title
from kb.sources.documents.forms.opening import Line, Opening
from kb.sources.documents.forms.roles import role_in_design
from kb.sources.documents.forms.skeleton import Skeleton, Typed, skeleton_of
from kb.sources.documents.guards import check_parsable, readable_text
from kb.sources.documents.labels import FIELD_ROLES, split_label
from kb.sources.documents.languages import role_of
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.names import name_of
from kb.sources.documents.paths import MARKUPS, extension
from kb.sources.documents.patience import in_time
from kb.sources.documents.words import fold

_MOST_HEADINGS = 80
_PLACEHOLDER = re.compile(r"[\[{<]|\.\.\.|…")
_OPTIONAL = re.compile(r"(?i)(?<!\s)\s*+(?:[(\[]optional[)\]]|<!--\s*optional\s*-->)")
_NOT_PROSE = re.compile(r"`[^`]*`|\]\([^)]*\)|(?<!\S)\S*[/@_]\S*")
# An acronym, a word with an inner capital, or a capitalised word in the middle of a sentence.
_TERM = re.compile(r"\b[A-Z][a-z]*[A-Z\d][A-Za-z\d]{0,20}\b|(?<=[a-z,] )[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20})?\b")


class Section(Struct, frozen=True, array_like=True):
    text: str
    level: int
    mark: str
    # A template says so.
    optional: bool = False


class Shape(Struct, array_like=True):
    opening: list[Line]
    sidecar_name: str
    sidecar: list[Line]
    sections: list[Section]
    # Each pattern and language that its date fits.
    dates: list[tuple[str, str]]
    status: Status | None
    status_spelling: str
    terms: list[str]


@in_time
def shape_of(path: str, data: bytes, sidecars: Mapping[str, bytes]) -> Shape:
    """Raises `Unreadable`."""
    text = readable_text(data)
    check_parsable(text)
    markup = MARKUPS.get(extension(path), "markdown")
    skeleton = skeleton_of(text, markup)
    title, headings = _title_and_sections(skeleton)
    reader = Opening(name_of(path), markup)
    opening = reader.read(skeleton, title, headings[0].row if headings else len(skeleton.lines))
    sidecar_path = min(sidecars, default="")
    sidecar = reader.header(readable_text(sidecars[sidecar_path]).split("\n")) if sidecars else []
    for heading in headings:
        if (role := role_in_design(heading.text)) in ("status", "date"):
            reader.note(role, next(filter(None, skeleton.lines[heading.end : heading.end + 3]), ""))
    spelling = reader.status.rstrip(".") if len(reader.status.split()) <= 2 else ""
    prose = skeleton.lines[headings[0].row :] if headings else skeleton.lines
    return Shape(
        opening,
        sidecar_path.rpartition("/")[2],
        sidecar,
        list(_sections(headings[:_MOST_HEADINGS], text.split("\n"))),
        reader.dates,
        status_in(spelling) if spelling else None,
        spelling,
        _terms(prose, headings),
    )


def _title_and_sections(skeleton: Skeleton) -> tuple[Typed | None, list[Typed]]:
    blocks = [Block("heading", one.row, one.text, one.level) for one in skeleton.headings]
    _, others = take_title([*skeleton.fields, *blocks], may_be_log=False)
    has_title = len(others) < len(skeleton.fields) + len(blocks)
    headings = skeleton.headings[has_title:]
    # "## Metadata" and "## Status: accepted" belong to the opening.
    while headings and (role_of(headings[0].text) == "metadata" or _is_a_field(headings[0].text)):
        del headings[0]
    return skeleton.headings[0] if has_title else None, headings


def _is_a_field(heading: str) -> bool:
    label, value = split_label(heading)
    return bool(value) and role_of(label) in FIELD_ROLES


def _sections(headings: list[Typed], source: list[str]) -> Iterator[Section]:
    for heading in headings:
        text = inline.plain(_OPTIONAL.sub("", heading.text))
        level = max(heading.level - headings[0].level, 0) + 1
        if level <= 2 and fold(text) and len(text) <= 80 and not _PLACEHOLDER.search(heading.text.partition(" (")[0]):
            above = next(filter(None, reversed(source[max(heading.row - 2, 0) : heading.row])), "")
            optional = _OPTIONAL.search(source[heading.row]) or ("<!--" in above and "optional" in above.lower())
            yield Section(text, level, heading.mark, bool(optional))


def _terms(lines: list[str], headings: list[Typed]) -> list[str]:
    # The sections that list people give no terms.
    people = {one.text for one in headings if role_in_design(one.text) in ("authors", "deciders")}
    first = headings[0].row if headings else 0
    rows = {row for one in headings for row in range(one.row, one.end + 6 * (one.text in people))}
    prose = "\n".join(line for row, line in enumerate(lines, first) if row not in rows and not line.startswith("   "))
    return list(dict.fromkeys(_TERM.findall(_NOT_PROSE.sub(" ", prose[:20_000]))))[:100]
