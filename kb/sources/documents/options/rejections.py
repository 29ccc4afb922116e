"""Gives each rejected option a line, with the objection to it where there is room."""

import re
from collections.abc import Iterator, Sequence

from kb.sources.documents.fields.prose import first_sentence, refers_back, sentences, shorten
from kb.sources.documents.languages import cue_pattern, has_cue, opens_with, phrases, says_nothing
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.options.listing import discussion
from kb.sources.documents.options.option import MAX_SUMMARY, Option
from kb.sources.documents.outline import Outline
from kb.sources.documents.words import fold, words

_MAX_OPTIONS = 6
_MAX_LINE = 250
_MARKER = len("- \n")
_OBJECTION_OPENING = re.compile(r"^\W*\w+\W*, because |^(?:However|But|Unfortunately),? |^Bad[,:] ")


def rejection_lines(options: Sequence[Option], outline: Outline, room: int) -> tuple[str, ...]:
    """As many options as fit into this many characters. Their objections get what is left."""
    named: dict[str, Option] = {}
    for option in filter(_is_proposal, options):
        if len(named) < _MAX_OPTIONS and option.summary not in named and len(option.summary) + _MARKER <= room:
            named[option.summary] = option
            room -= len(option.summary) + _MARKER
    lines = []
    for summary, option in named.items():
        line = _with_objection(option, outline)
        lines.append(line if len(line) <= min(_MAX_LINE, len(summary) + room) else summary)
        room -= len(lines[-1]) - len(summary)
    return tuple(lines)


def _is_proposal(option: Option) -> bool:
    """Not a blank, a remark on what came before, or a statement of what will be done."""
    text = option.summary
    is_blank = says_nothing(text) or option.name in phrases("nothing")
    return not (is_blank or refers_back(text) or opens_with("deciding", text))


def _with_objection(option: Option, outline: Outline) -> str:
    text = option.summary
    if fold(text).rpartition(" ")[2] in phrases("because") and option.details:
        return shorten(f"{text} {inline.unlinked(option.details[0].text)}", MAX_SUMMARY)
    reason = next(_objections(discussion(option, outline)), "")
    if not reason or has_cue("because", text) or reason in text:
        return text
    if text.rstrip("*").endswith((".", "?")) and reason[0].isupper():
        return f"{text} {reason}"
    return f"{text.rstrip('.')}: {_OBJECTION_OPENING.sub('', reason)}"


def _objections(details: list[Block]) -> Iterator[str]:
    """The sentences that are marked as speaking against an option, then those that only sound so."""
    blocks = [block for block in details[:40] if block.kind in ("paragraph", "item", "heading")]
    announced = False
    for block in blocks:
        text = "" if block.kind == "heading" else inline.unlinked(block.text)
        against = cue_pattern("drawback").match(fold(block.label or block.text[:40]))
        if (announced or against) and len(words(text)) > 2 and not text.endswith(":"):
            yield _OBJECTION_OPENING.sub("", first_sentence(text))
        announced = bool(against)
    for block in blocks[:4]:
        if block.kind == "paragraph":
            found = sentences(inline.unlinked(block.text))
            yield from (each for each in found if has_cue("objecting", each) and not each.endswith(":"))
