"""Finds where a decision says that it replaces another as a whole, or was replaced."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from kb.sources.documents.fields.prose import first_sentence, sentences
from kb.sources.documents.languages import (
    STATUS_PHRASES,
    any_of,
    cue_pattern,
    has_cue,
    phrases,
    says_nothing,
    telling_words,
)
from kb.sources.documents.markup import inline
from kb.sources.documents.names import SERIES_PATTERN, tidy_series
from kb.sources.documents.outline import Outline
from kb.sources.documents.reading import Reference
from kb.sources.documents.words import WORD, fold, words

Direction = Literal["supersedes", "superseded_by"]

_MAX_REFERENCES = 50
_NUMBER = rf"(?:(?P<series>(?i:{SERIES_PATTERN})|[A-Z]{{1,6}})s?[-_ ]?)?#?(?P<number>\d{{1,6}})(?![\d/]|[.-]\d)"
_NUMBERED = re.compile(rf"(?<![\w/#.-]){_NUMBER}")
_MENTION = re.compile(
    rf"{inline.LINK.pattern}|(?<![\w/#.-])(?:(?P<path>[\w./:-]{{0,200}}(?:/[\w.()-]{{2,200}}/?|\.(?:md|rst|adoc)\b)"
    rf"(?![\w/])|\d{{3,8}}-[a-z][\w.-]{{1,200}})|{_NUMBER})"
)
_ANY_VERB = any_of(phrases("supersedes") | phrases("superseded_by"))


def replacements(outline: Outline, direction: Direction, own_number: int | None) -> tuple[Reference, ...]:
    found: dict[tuple[str, int | None, str], Reference] = {}
    for reference in _stated(outline, direction, own_number):
        found.setdefault((reference.target, reference.number, reference.text), reference)
        if len(found) == _MAX_REFERENCES:
            break
    return tuple(found.values())


def _stated(outline: Outline, direction: Direction, own_number: int | None) -> Iterator[Reference]:
    for section in outline.find(direction):
        for block in section.own_blocks[:_MAX_REFERENCES]:
            for line in inline.lines(block.text):
                yield from _listed(line, block.line, in_field=section.is_prominent)
    for section in outline.fields("status"):
        for block in section.own_blocks[:12]:
            for line in inline.lines(block.text):
                yield from _in_status(line, block.line, direction)
    for block in outline.blocks:
        text = block.text[: inline.MAX_CHARACTERS]
        if block.kind in ("paragraph", "item", "heading") and _ANY_VERB.search(fold(text)):
            for sentence in sentences(text):
                yield from _in_sentence(_in_first_person(sentence, own_number), block.line, direction)
    if direction == "superseded_by":
        yield from _pointed_to(outline)


def _in_first_person(sentence: str, own_number: int | None) -> str:
    """In ADR-2 itself, "ADR-2 is superseded" says "this is superseded"."""
    subject = _NUMBERED.match(sentence)
    is_own = subject is not None and subject["series"] and int(subject["number"]) == own_number
    return f"this{sentence[subject.end() :]}" if subject and is_own else sentence


def _pointed_to(outline: Outline) -> Iterator[Reference]:
    """The successor that follows a bare "Superseded", as a link of its own or after "See"."""
    stated = [section.own_blocks[:2] for section in outline.fields("status")]
    for blocks in (*stated, *([block] for block in outline.preamble[:8])):
        said = [(each, block.line) for block in blocks for each in sentences(block.text[: inline.MAX_CHARACTERS])]
        for (notice, _), (pointer, line) in pairwise(said):
            is_bare = [STATUS_PHRASES.get(word) for word in telling_words(notice)] == ["superseded"]
            if is_bare and not _MENTION.search(notice) and (mention := _MENTION.search(pointer)):
                lead = pointer[: mention.start()]
                if not telling_words(lead) and (has_cue("see", lead) or not words(pointer[mention.end() :])):
                    yield _reference(mention, line)


def _in_status(text: str, line: int, direction: Direction) -> Iterator[Reference]:
    before, after = _around_verb(text, direction)
    if after is None and direction == "superseded_by":
        # "Superseded: ADR-19" leaves out the "by".
        first = WORD.search(text)
        if first and STATUS_PHRASES.get(fold(first[0])) == "superseded":
            after = text[first.end() :]
    if after is not None and not has_cue("partly", before[-30:]) and not has_cue("negation", before[-12:]):
        listed = list(_listed(after, line, in_field=True))
        yield from listed
        if direction == "superseded_by" and not listed:
            yield from _described_link(after, line)


def _described_link(text: str, line: int) -> Iterator[Reference]:
    """The link in "Superseded by our later choice of [Redis](0005-redis.md)"."""
    sentence = first_sentence(text)
    link = next((mention for mention in _MENTION.finditer(sentence) if mention[2]), None)
    if link and len(words(sentence[: link.start()])) <= 6 and not (has_cue("partly", sentence) or _is_narrowed(link)):
        yield _reference(link, line)


def _in_sentence(sentence: str, line: int, direction: Direction) -> Iterator[Reference]:
    before, after = _around_verb(sentence, direction)
    is_about_itself = all(word in STATUS_PHRASES for word in telling_words(before))
    # "ADR-3 supersedes ADR-2" speaks of others.
    if after is not None and is_about_itself and not re.search(r"\]\(|[A-Z]{2}[- ]?\d", before):
        yield from _listed(after, line, in_field=False)
    # "ADR-2 is superseded by this decision", and "ADR-5 supersedes this decision".
    before, after = _around_verb(sentence, "superseded_by" if direction == "supersedes" else "supersedes")
    named = words(after or "")[:2]
    if len(named) == 2 and phrases("itself").issuperset(named) and not telling_words(_MENTION.sub("", before)):
        is_whole = direction == "supersedes" or not telling_words(after or "")
        if is_whole:
            yield from _listed(before, line, in_field=False)


def _around_verb(text: str, direction: Direction) -> tuple[str, str | None]:
    spans = list(WORD.finditer(text))
    folded = [fold(span[0]).replace(" ", "") for span in spans]
    joined = " ".join(folded)
    verb = cue_pattern(direction).search(joined)
    # Without accents, "remplace" also opens "remplacé par".
    if verb is None or (direction == "supersedes" and cue_pattern("superseded_by").match(joined, verb.start())):
        return text, None
    first = joined.count(" ", 0, verb.start())
    return text[: spans[first].start()], text[spans[first + verb[0].count(" ")].end() :]


def _listed(text: str, line: int, *, in_field: bool) -> Iterator[Reference]:
    """The references that open the text. In a field, a bare number or a title will do."""
    mentions = list(_MENTION.finditer(text))
    end = 0
    for mention in mentions:
        gap = re.sub(r"\([^()]*\)", "", text[end : mention.start()])
        if telling_words(gap) or _is_narrowed(mention) or (end and re.search(r"[.;]\s", gap)):
            break
        reference = _reference(mention, line)
        if in_field or end or words(gap) or reference.target or reference.series:
            yield reference
        end = mention.end()
    name = inline.plain(text).strip(" :.\"'`")
    if in_field and not mentions and not says_nothing(name):
        yield Reference(name[:120], line)


def _is_narrowed(mention: re.Match[str]) -> bool:
    """Whether only a part is meant, as in "ADR-3's storage layout" or "ADR-3 for uploads"."""
    rest = re.split(r"[.:;]\s", mention.string[mention.end() : mention.end() + 80])[0]
    if re.match(r"['’]s\b|\W{0,4}§", rest) or "§" in mention[0] or has_cue("partly", " ".join(words(rest)[:3])):
        return True
    return cue_pattern("narrowing").match(fold(rest)) is not None and "reason" not in rest


def _reference(mention: re.Match[str], line: int) -> Reference:
    is_link = mention[2] is not None
    text = inline.plain(mention[1]) if is_link else mention[0]
    target = mention[2] if is_link else (mention["path"] or "").rstrip(".")
    numbered = _NUMBERED.match(text) if is_link else mention
    if numbered is None or numbered["number"] is None:
        return Reference(text[:120], line, target)
    return Reference(text[:120], line, target, tidy_series(numbered["series"] or ""), int(numbered["number"]))
