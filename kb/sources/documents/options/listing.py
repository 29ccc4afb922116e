"""Finds the options in a section, and tells them from its captions, criteria and arguments."""

import re
from collections.abc import Iterator
from itertools import chain

from kb.sources.documents.fields.prose import first_sentence, last_sentence
from kb.sources.documents.languages import has_cue, phrases, role_of, telling_words
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.options.option import OPTION_KEY, Option
from kb.sources.documents.outline import Outline, Section, block_role, under_heading, under_item
from kb.sources.documents.words import fold, words

_MOST_WEIGHED = 30
_SECTIONS_TRIED = 5
_BLOCKS_SEARCHED = 400
# Options listed inside one sentence: "(a) keep it, (b) rewrite it".
_RUN_IN = re.compile(r"(?:^|(?:\s(?:or|and))?\s)(?=\([a-f1-6]\) )")


def option_sections(outline: Outline) -> list[Section]:
    """The sections that weigh options for the whole decision. One deep inside a design is about a detail."""
    top = min((block.level for block in outline.blocks if block.kind == "heading"), default=0)
    return [
        section
        for section in outline.find("options", "alternatives", "comparison")[:_SECTIONS_TRIED]
        if section.parent is None or section.parent.level == top or block_role(section.parent)
    ]


def options_in(section: Section) -> list[Option]:
    found = _candidates(section)[:_MOST_WEIGHED]
    options = [Option(text, details, position) for position, (text, details) in enumerate(found, 1)]
    if _also_defends(section):
        return [option for option in options if _is_keyed(option.text) or _suggests(option.text)]
    return [option for option in options if not _is_caption(option)]


def discussion(option: Option, outline: Outline) -> list[Block]:
    """What is said of an option: where it is listed, among the pros and cons, or under a heading of its name."""
    if option.details:
        return option.details
    compared = (other for section in outline.find("comparison")[:1] for other in options_in(section))
    headed = (
        Option(block.text, under_heading(outline.blocks, index), 0)
        for index, block in enumerate(outline.blocks[:_BLOCKS_SEARCHED])
        if block.kind == "heading"
    )
    return next((other.details for other in chain(compared, headed) if option.name and other.name == option.name), [])


def _candidates(section: Section) -> list[tuple[str, list[Block]]]:
    blocks = section.blocks
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading" and not _is_aspect(block)]
    items = list(_listed_items(section))
    leads = [index for index, block in enumerate(blocks) if _is_lead(block)]
    lead_in = last_sentence(section.own_blocks[-1].text) if section.own_blocks else ""
    if lead_in.endswith(":") and not _introduces_options(lead_in, section):
        headings = []
    if headings and not (items and section.role == "options" and not leads):
        return [(blocks[index].text, under_heading(blocks, index)) for index in _option_headings(blocks, headings)]
    if leads and (not items or leads[0] < items[0]):
        ends = [*leads[1:], len(blocks)]
        return [(blocks[start].text, blocks[start + 1 : end]) for start, end in zip(leads, ends, strict=True)]
    if items:
        return [(blocks[index].text, under_item(blocks, index)) for index in _outermost(blocks, items)]
    if rows := [block for block in blocks if block.kind == "row" and block.level and len(block.cells) > 1]:
        return [(f"{row.cells[0]}: {row.cells[-1]}" if len(row.cells) == 2 else row.cells[0], []) for row in rows]
    if blocks and len(run_in := _RUN_IN.split(blocks[0].text[: inline.MAX_CHARACTERS])) > 2:
        return [(text.strip(" ,;.\n"), []) for text in run_in[1:]]
    return [(block.text, []) for block in section.own_blocks if _brings_up_alternative(block, section)]


def _option_headings(blocks: list[Block], headings: list[int]) -> list[int]:
    """Headings that are called options win over those around them, at whatever depth."""
    outermost = _outermost(blocks, headings)
    keyed = [index for index in headings if _is_keyed(blocks[index].text)]
    return _outermost(blocks, keyed) if len(keyed) > 1 and set(keyed).isdisjoint(outermost) else outermost


def _listed_items(section: Section) -> Iterator[int]:
    """The section's own list items, without the lists of goals, merits or faults."""
    lists_options = True
    for index, block in enumerate(section.own_blocks):
        if block.kind == "paragraph" and not block.level and not block.aside:
            lists_options = _introduces_options(last_sentence(f"{block.label} {block.text}"), section)
        elif block.kind == "item" and not block.label and lists_options:
            yield index


def _introduces_options(sentence: str, section: Section) -> bool:
    if has_cue("choices", sentence):
        return True
    is_likely = section.role == "options" or len(words(sentence)) <= 8 or has_cue("suggesting", sentence)
    return is_likely and not has_cue("aspects", sentence)


def _brings_up_alternative(block: Block, section: Section) -> bool:
    if block.kind != "paragraph" or block.level or section.role != "alternatives" or block.text.endswith(":"):
        return False
    return block.line == section.opener.line or _suggests(block.text)


def _suggests(text: str) -> bool:
    return has_cue("suggesting", first_sentence(text))


def _also_defends(section: Section) -> bool:
    """Under "Rationale and alternatives", most of what is listed speaks for the design."""
    return any(role_of(word) == "rationale" for word in words(section.opener.label or section.opener.text)[:2])


def _is_caption(option: Option) -> bool:
    """Whether it only names a topic, or a group of options."""
    if _is_keyed(option.text):
        return False
    named = telling_words(option.text)
    if phrases("aspects").issuperset(named) and named:
        return True
    if [block.kind for block in option.details[:2]] == ["paragraph", "item"]:
        return has_cue("choices", last_sentence(option.details[0].text))
    return len(named) <= 5 and not phrases("choices").isdisjoint(named[:1] + named[-1:])


def _outermost(blocks: list[Block], indexes: list[int]) -> list[int]:
    top = min(blocks[index].level for index in indexes)
    return [index for index in indexes if blocks[index].level == top][:_MOST_WEIGHED]


def _is_keyed(text: str) -> bool:
    return OPTION_KEY.match(fold(text[:40])) is not None


def _is_aspect(heading: Block) -> bool:
    return block_role(heading) is not None and not _is_keyed(heading.text)


def _is_lead(block: Block) -> bool:
    """A paragraph that opens an option, with its name in bold or its number."""
    if block.kind != "paragraph" or block.level or block.label:
        return False
    return block.text.startswith("**") or _is_keyed(block.text)
