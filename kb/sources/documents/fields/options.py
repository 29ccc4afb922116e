"""Lists the options that were weighed and not chosen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kb.sources.documents.fields.prose import first_sentence, sentences, shorten
from kb.sources.documents.labels import split_label
from kb.sources.documents.languages import cue_pattern, has_cue, phrases, says_nothing
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import Outline, Section, block_role, under_heading, under_item
from kb.sources.documents.words import fold, words

_MAX_OPTIONS = 6
_MAX_LINE = 200
_MOST_WEIGHED = 30
_KEY = r"(\d{1,2}[a-z]?|[a-z]\d?)"
_OPTION_KEY = re.compile(rf"\b(?:{'|'.join(sorted(phrases('option')))})(?: |(?=\d)){_KEY}\b")
_LEADING_KEY = re.compile(rf"\W*{_KEY}[.):] ", re.I)
_NUMBERING = re.compile(rf"^\W{{0,3}}(?:\w+ |[a-z]+(?=\d))?{_KEY}(?:\W{{0,3}}[.):–—-]\W|$)", re.I)
# Options listed inside one sentence: "(a) keep it, (b) rewrite it".
_RUN_IN = re.compile(r"(?:^|(?:\s(?:or|and))?\s)(?=\([a-f1-6]\) )")
_REMARK = re.compile(r"[(\[][^()\[\]]{1,40}[)\]]|[-–—:] \W*\w+\W*$")
_NAME_END = re.compile(r"[:.,;(]\s|\s[-–—(]")


@dataclass(frozen=True)
class _Option:
    text: str
    details: list[Block]
    position: int

    @property
    def key(self) -> str:
        """The 2 of "Option 2", or else its place in the list."""
        match = _OPTION_KEY.match(fold(self.text)) or _LEADING_KEY.match(self.text)
        return match[1].lower() if match else str(self.position)

    @cached_property
    def name(self) -> str:
        text = _NUMBERING.sub("", inline.plain(self.text)).strip()
        return fold(_NAME_END.split(text)[0])


class Choice(NamedTuple):
    # The chosen option's name, where the decision gives only its number.
    unnamed: str = ""
    rejected: tuple[str, ...] = ()


def weigh_options(outline: Outline, title: str, decision: str) -> Choice:
    for section in outline.find("options", "alternatives", "comparison")[:5]:
        options = _options(section)
        chosen = _chosen(options, title, decision, surely_listed=section.role != "alternatives")
        chosen = chosen or _proposed(options, outline)
        # Where the chosen option is in the list and cannot be told, naming any would risk naming that one.
        if options and (chosen or section.role == "alternatives"):
            lines = (_line(option, outline) for option in options if option not in chosen)
            return Choice(_unnamed(chosen, decision), tuple(dict.fromkeys(filter(None, lines)))[:_MAX_OPTIONS])
    return Choice()


def _unnamed(chosen: list[_Option], decision: str) -> str:
    if len(chosen) != 1 or chosen[0].key not in _keys(decision):
        return ""
    return _summary(chosen[0]) if not chosen[0].name or _share_said(chosen[0], decision) < 0.5 else ""


def _proposed(options: list[_Option], outline: Outline) -> list[_Option]:
    """A proposal may list the spelling that it goes on to propose among its alternatives."""
    opening = fold(
        " ".join(
            block.text[:_MAX_LINE] for section in outline.fields("proposal")[:1] for block in section.own_blocks[:3]
        )
    )
    return [
        option
        for option in options
        if len(option.text) < _MAX_LINE and len(words(option.text)) > 2 and fold(option.text) in opening
    ]


def _options(section: Section) -> list[_Option]:
    blocks = section.blocks
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading" and not _is_aspect(block)]
    items = [index for index, block in enumerate(section.own_blocks) if block.kind == "item" and not block.label]
    leads = [index for index, block in enumerate(blocks) if _is_lead(block)]
    if headings and not (items and section.role == "options" and not leads):
        found = [(blocks[index].text, under_heading(blocks, index)) for index in _outermost(blocks, headings)]
    elif leads and (not items or leads[0] < items[0]):
        ends = [*leads[1:], len(blocks)]
        found = [(blocks[start].text, blocks[start + 1 : end]) for start, end in zip(leads, ends, strict=True)]
    elif items:
        found = [(blocks[index].text, under_item(blocks, index)) for index in _outermost(blocks, items)]
    elif rows := [block for block in blocks if block.kind == "row" and block.level and len(block.cells) > 1]:
        found = [(f"{row.cells[0]}: {row.cells[-1]}" if len(row.cells) == 2 else row.cells[0], []) for row in rows]
    elif blocks and len(run_in := _RUN_IN.split(blocks[0].text[: inline.MAX_CHARACTERS])) > 2:
        found = [(text.strip(" ,;.\n"), []) for text in run_in[1:]]
    else:
        found = [(block.text, []) for block in section.own_blocks if _suggests(block, section)]
    return [_Option(text, details, position) for position, (text, details) in enumerate(found[:_MOST_WEIGHED], 1)]


def _suggests(block: Block, section: Section) -> bool:
    """Whether a paragraph of running text brings up an alternative."""
    if block.kind != "paragraph" or section.role != "alternatives" or block.text.endswith(":"):
        return False
    return block.line == section.opener.line or has_cue("suggesting", first_sentence(block.text))


def _outermost(blocks: list[Block], indexes: list[int]) -> list[int]:
    top = min(blocks[index].level for index in indexes)
    return [index for index in indexes if blocks[index].level == top][:_MOST_WEIGHED]


def _is_aspect(heading: Block) -> bool:
    return block_role(heading) is not None and not _OPTION_KEY.match(fold(heading.text))


def _is_lead(block: Block) -> bool:
    """A paragraph that opens an option, with its name in bold or its number."""
    if block.kind != "paragraph" or block.level or block.label:
        return False
    return block.text.startswith("**") or _OPTION_KEY.match(fold(block.text[:40])) is not None


def _chosen(options: list[_Option], title: str, decision: str, *, surely_listed: bool) -> list[_Option]:
    if marked := [option for option in options if _is_marked(option)]:
        return marked
    statement = _affirmed(decision)
    keys = _keys(decision)
    by_key = [option for option in options if option.key in keys]
    by_name = [option for option in options if option.name and f" {option.name} " in f" {statement} "]
    # "PostgreSQL" is also found inside "PostgreSQL with Citus".
    by_name = [
        each for each in by_name if not any(each.name != other.name and each.name in other.name for other in by_name)
    ]
    if by_key or by_name:
        return by_key + by_name
    shares = [_share_said(option, f"{statement} {title}") for option in options]
    best = max(shares, default=0.0)
    threshold = 0.5 if surely_listed else 0.85
    return [option for option, share in zip(options, shares, strict=True) if share >= max(threshold, best - 0.15)]


def _keys(decision: str) -> list[str]:
    """The numbers or letters by which the decision names what it chose."""
    opening = re.match(rf"(?:\w+ )?\(?{_KEY}\)", inline.plain(decision))
    return [opening[1]] if opening else _OPTION_KEY.findall(_affirmed(decision))


def _affirmed(decision: str) -> str:
    """The sentence that makes the choice, without its reasons or what it turns down."""
    found = sentences(inline.plain(decision))
    deciding = [sentence for sentence in found if has_cue("deciding", sentence)][:2] or found[:1]
    return " ".join(_until_negation(cue_pattern("because").split(fold(sentence))[0]) for sentence in deciding)


def _until_negation(folded: str) -> str:
    negation = cue_pattern("negation").search(folded, 25)
    return folded[: negation.start()] if negation else folded


def _share_said(option: _Option, text: str) -> float:
    said = {word[:6] for word in words(text)}
    stems = {word[:6] for word in option.name.split() if len(word) > 2 and word not in phrases("filler")}
    return len(stems & said) / len(stems) if stems else 0.0


def _is_marked(option: _Option) -> bool:
    text = inline.plain(option.text)
    remarks = [
        *_REMARK.findall(text[:_MAX_LINE]),
        split_label(text)[0],
        *re.findall(r"^\*\*(\w+ \w+)\*\*", option.text),
    ]
    remarks += [block.text for block in option.details[:10] if block_role(block) in ("status", "decision")]
    short = [remark for remark in remarks if len(words(remark)) <= 4]
    return "✅" in text[:3] + text[-3:] or any(
        has_cue("chosen", each) and not has_cue("negation", each) for each in short
    )


def _summary(option: _Option) -> str:
    """The option's heading or opening. One that is only called "Option 2" is told by its first sentence."""
    text = _unlinked(option.text)
    if not option.name:
        described = (_unlinked(block.text) for block in option.details[:3] if block.kind == "paragraph")
        text = f"{text.rstrip(':')}: {first_sentence(next(described, ''))}"
    return re.sub(r"^\d+[.)] ", "", shorten(text, _MAX_LINE)).rstrip(": ")


def _line(option: _Option, outline: Outline) -> str:
    text = _summary(option)
    if says_nothing(text):
        return ""
    if fold(text).rpartition(" ")[2] in phrases("because") and option.details:
        return shorten(f"{text} {_unlinked(option.details[0].text)}", _MAX_LINE)
    reason = next(_objections(option.details or _discussion(option, outline)), "")
    if not reason or has_cue("because", text) or reason in text or len(text) + len(reason) > _MAX_LINE + _MAX_LINE // 4:
        return text
    return f"{text} {reason}" if text.rstrip("*").endswith((".", "?")) else f"{text}: {reason}"


def _unlinked(text: str) -> str:
    return inline.LINK.sub(r"\1", inline.portable(text))


def _discussion(option: _Option, outline: Outline) -> list[Block]:
    """What the section of pros and cons says under the option's name."""
    for section in outline.find("comparison")[:1]:
        for other in _options(section):
            if other.name == option.name:
                return other.details
    return []


def _objections(details: list[Block]) -> Iterator[str]:
    """The sentences that are marked as speaking against an option, then those that only sound so."""
    blocks = [block for block in details[:40] if block.kind in ("paragraph", "item", "heading")]
    announced = False
    for block in blocks:
        text = "" if block.kind == "heading" else _unlinked(block.text)
        against = cue_pattern("drawback").match(fold(block.label or block.text[:40]))
        if (announced or against) and len(words(text)) > 2 and not text.endswith(":"):
            yield re.sub(r"^\W*\w+\W*, because ", "", first_sentence(text))
        announced = bool(against)
    for block in blocks[:4]:
        if block.kind == "paragraph":
            found = sentences(_unlinked(block.text))
            yield from (each for each in found if has_cue("objecting", each) and not each.endswith(":"))
