"""Takes one file from its bytes to its decisions."""

import re
from collections.abc import Mapping

from kb.base.errors import Unreadable
from kb.sources.documents import markup
from kb.sources.documents.fields.entry import describe
from kb.sources.documents.fields.filing import completed, title_by_name
from kb.sources.documents.fields.rules import with_rules, without_rules
from kb.sources.documents.fields.titles import Title, take_title
from kb.sources.documents.found import Excerpt
from kb.sources.documents.guards import check_parsable, readable_text
from kb.sources.documents.labels import with_labels
from kb.sources.documents.location import Location, locate
from kb.sources.documents.logs import split_log
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.markup.headers import sidecar_fields
from kb.sources.documents.outline import Outline
from kb.sources.documents.patience import in_time
from kb.sources.documents.reading import Reading
from kb.sources.documents.recognition import NOT_A_RECORD, Judgement, is_worth_parsing, judge

_INVISIBLE = re.compile(r"\x1b\[[\d;]{0,20}m|[\x01-\x08\x0b-\x1f\x7f-\x9f\u00ad\u200b\ufeff]")


@in_time
def read(path: str, data: bytes, sidecar_data: Mapping[str, bytes], included: bool) -> Reading:
    location = locate(path)
    if location.objection and not included:
        return Reading(doubt=location.objection)
    text = _as_typed(readable_text(data))
    if not text.strip() and (included or (location.is_suggestive and location.name.is_serial)):
        raise Unreadable("the file is empty")
    if not (included or sidecar_data or is_worth_parsing(location, text)):
        return Reading(doubt=NOT_A_RECORD)
    title, outline = _parse(path, location, text, _sidecar_blocks(sidecar_data))
    if log := split_log(location, title, outline, included=included):
        entries = tuple(describe(one.title, Outline(one.blocks), one.anchor) for one in log)
        return Reading(entries=without_rules(entries, text))
    verdict = Judgement() if included else judge(location, title, outline, has_sidecar=bool(sidecar_data))
    if verdict.doubt and not verdict.neighbours_decide:
        return Reading(doubt=verdict.doubt)
    entry = with_rules(describe(completed(title, path, location, outline), outline), text)
    entry.title_by_name = title_by_name(entry.title, path, location.name, outline)
    return Reading(entries=(entry,), doubt=verdict.doubt)


@in_time
def excerpts(path: str, data: bytes) -> dict[str, Excerpt]:
    text = readable_text(data)
    found = {"": Excerpt(text)}
    location = locate(path)
    if location.may_be_log:
        title, outline = _parse(path, location, _as_typed(text), [])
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


def _parse(path: str, location: Location, text: str, sidecar: list[Block]) -> tuple[Title, Outline]:
    check_parsable(text)
    title, blocks = take_title([*sidecar, *with_labels(markup.parse(path, text))], may_be_log=location.may_be_log)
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
