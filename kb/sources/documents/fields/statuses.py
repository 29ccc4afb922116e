"""What a document says of its own standing."""

import difflib
import re
from collections.abc import Iterator

from kb.records.vocabulary import Status
from kb.sources.documents.fields.prose import sentences
from kb.sources.documents.languages import (
    STATUS_PHRASES,
    any_of,
    cue_pattern,
    has_cue,
    role_of,
    says_nothing,
    telling_words,
)
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import Outline, Section
from kb.sources.documents.reading import Note
from kb.sources.documents.words import fold, words

TURNED_DOWN: tuple[Status, ...] = ("rejected", "withdrawn")
ENDED: tuple[Status, ...] = (*TURNED_DOWN, "deprecated", "superseded")

_LIFECYCLE: tuple[Status, ...] = ("proposed", "accepted", *ENDED)
_PHRASE = any_of(STATUS_PHRASES)
_CLAUSE_END = re.compile(r"→|-+>|=>|[;,(]|\.\s|\s[-–—]\s")
_UNTICKED = re.compile(r"\[ ?\]|☐")
_TICK = re.compile(r"^\[[xX]\]")
_BADGE = re.compile(r"!\[[^\[\]]{0,60}\]\([^()]{0,100}/badge/(?:status-)?([a-z_]{1,30})-[^()]{0,100}\)", re.I)
_EMOJI_CODE = re.compile(r"(?<!\w):[a-z_]{1,30}:(?!\w)")
_DATED_LINE = re.compile(r".{0,40}\b(?:19|20)\d\d\b.{0,12}")
_STRESSED = re.compile(r"\*\*([^*]{1,30})\*\*")
_OPENING_BLOCKS = 12


def stated_status(outline: Outline) -> tuple[Status, list[Note]]:
    values = [(section, lines) for section in outline.fields("status") if (lines := _value_lines(section))]
    for _, lines in values:
        if status := _furthest(lines):
            return status, []
    if values:
        section, lines = values[0]
        message = f'the status "{inline.plain(lines[0])[:60]}" is not one that kb knows, so it is recorded as unknown'
        return "unknown", [Note(message, section.opener.line)]
    return next(_indirect_statuses(outline), "unknown"), []


def offers_choices(outline: Outline) -> bool:
    """Whether the status still lists the values to choose from, as a template's does."""
    lines = [line for section in outline.fields("status")[:1] for line in _value_lines(section)]
    return _is_menu(lines) and _furthest(lines) is None


def status_in(text: str) -> Status | None:
    """The status that a line opens with, allowing for a date, a few small words and a slip of the keyboard."""
    folded = fold(_EMOJI_CODE.sub("", inline.plain(text)))
    match = _PHRASE.search(folded)
    if match is None:
        return _misspelt(folded)
    before = folded[: match.start()]
    if len(telling_words(before)) > 1 or has_cue("negation", before):
        return None
    status = STATUS_PHRASES[match[0]]
    return None if status in ENDED and has_cue("partly", folded[: match.end() + 20]) else status


def notice_status(sentence: str) -> Status | None:
    """The status in a sentence such as "This proposal was approved, but later withdrawn"."""
    folded = fold(inline.plain(sentence))
    ending = next((match for match in _PHRASE.finditer(folded) if STATUS_PHRASES[match[0]] in ENDED), None)
    if ending is None or has_cue("partly", folded[: ending.end() + 20]):
        return None
    before = folded[: ending.start()]
    # A bare "It was rejected" may speak of anything.
    about_itself = has_cue("itself", before) and not re.match(r"(?:it|this) (?:is|was|has)\b", before)
    opens_with_successor = not before and cue_pattern("superseded_by").match(folded)
    if (about_itself or opens_with_successor) and not telling_words(_PHRASE.sub("", before)):
        return STATUS_PHRASES[ending[0]]
    return None


def _value_lines(section: Section) -> list[str]:
    blocks = [block for block in section.blocks[:12] if block.kind != "code"]
    # A template's instructions are often left in, as a quotation above the value.
    if len(blocks) > 1 and blocks[0].aside and not status_in(blocks[0].text):
        del blocks[0]
    lines = [line for block in blocks for line in inline.lines(_BADGE.sub(r"\1", _whole_text(block)))]
    return [_TICK.sub("", line) for line in lines if not _UNTICKED.match(line) and words(inline.plain(line))][:20]


def _whole_text(block: Block) -> str:
    if block.kind == "row":
        return ", ".join(block.cells)
    if role_of(block.label) == "superseded_by" and says_nothing(block.text):
        return ""
    return block.text if role_of(block.label) == "status" else f"{block.label} {block.text}"


def _is_menu(lines: list[str]) -> bool:
    choices = re.split(r"[|/,]| or ", " | ".join(map(inline.plain, lines)))
    named = {STATUS_PHRASES.get(fold(choice)) for choice in choices} - {None}
    return len(named) >= 3 or (len(named) == 2 and len(lines) == 1 and "|" in inline.plain(lines[0]))


def _furthest(lines: list[str]) -> Status | None:
    """A status may give its history, as in "Accepted. Superseded by ADR-7". The last stage is the present one."""
    if _is_menu(lines):
        stressed = _STRESSED.findall(" ".join(lines))
        return status_in(stressed[0]) if len(stressed) == 1 else None
    first = next(filter(None, map(status_in, lines[:3])), None)
    clauses = [clause for line in lines for clause in _CLAUSE_END.split(inline.plain(line))]
    stated = [status for status in (first, *map(_later_stage, clauses[1:])) if status]
    return max(stated, key=_LIFECYCLE.index, default=None) if first not in ENDED else first


def _later_stage(clause: str) -> Status | None:
    """A clause after the first counts only if it is nothing but a status."""
    folded = " ".join(word for word in words(clause) if word.isalpha())
    if replaced := cue_pattern("superseded_by").match(fold(clause)):
        return None if says_nothing(fold(clause)[replaced.end() :]) else status_in(clause)
    bare = " ".join(telling_words(folded))
    return STATUS_PHRASES.get(folded) or STATUS_PHRASES.get(bare) or notice_status(clause)


def _misspelt(folded: str) -> Status | None:
    alike = [phrase for phrase in STATUS_PHRASES if phrase[0] == folded[:1] and abs(len(phrase) - len(folded)) <= 1]
    close = (
        difflib.get_close_matches(folded, alike, n=1, cutoff=0.87) if len(folded) >= 7 and not role_of(folded) else []
    )
    return STATUS_PHRASES[close[0]] if close else None


def _indirect_statuses(outline: Outline) -> Iterator[Status]:
    """Without a status field: a notice near the top, a word alone or before a date, or one status further down."""
    opening = [block for block in outline.blocks if block.kind != "field"][:_OPENING_BLOCKS]
    for block in opening:
        if block.kind in ("heading", "paragraph"):
            yield from filter(None, map(notice_status, sentences(block.text[:500])))
    for block in outline.preamble[:4]:
        if not block.label and (status := STATUS_PHRASES.get(fold(_BADGE.sub(r"\1", block.text[:300])))):
            yield status
    dated = [line for block in outline.preamble[:4] if not block.label for line in inline.lines(block.text)]
    if status := _furthest([line for line in dated if _DATED_LINE.fullmatch(line) and _PHRASE.match(fold(line))]):
        yield status
    buried = outline.find("status")
    if len(buried) == 1 and (status := _furthest(_value_lines(buried[0]))):
        yield status
