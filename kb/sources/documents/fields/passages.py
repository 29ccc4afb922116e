"""Chooses the passages that say what was decided and why."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, takewhile

from kb.records.vocabulary import Status
from kb.sources.documents.fields.prose import MAX_PASSAGE, first_sentence, last_sentence, passage, refers_back
from kb.sources.documents.fields.statuses import TURNED_DOWN, notice_status, status_in
from kb.sources.documents.labels import FIELD_ROLES, split_label
from kb.sources.documents.languages import cue_pattern, has_cue, opens_with, role_of
from kb.sources.documents.languages.language import Cue, Role
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.options.choice import marked_choice
from kb.sources.documents.options.listing import discussion
from kb.sources.documents.outline import Outline, Section, block_role, under_heading, under_item
from kb.sources.documents.words import fold, words

# Inside a section, these begin something else.
_DIGRESSIONS: tuple[Role, ...] = (
    "rationale", "consequences", "options", "alternatives", "comparison", "goals", "drivers", "decision", "other",
)  # fmt: skip
_MAX_VERDICT = 320
_SECTIONS_TRIED = 8


def decision_passage(outline: Outline, limit: int = MAX_PASSAGE) -> str:
    return next(filter(None, (passage(blocks, limit) for blocks in _decisions(outline))), "")


def reason_passage(outline: Outline, status: Status, decision: str) -> str:
    verdicts = _verdicts(outline) if status in TURNED_DOWN else ()
    verdict = _first_unsaid(verdicts, _MAX_VERDICT, decision)
    reason = _first_unsaid(_reasons(outline, decision), MAX_PASSAGE, f"{decision} {verdict}")
    return f"{verdict}\n\n{reason}".strip()


def _first_unsaid(candidates: Iterable[list[Block]], limit: int, said: str) -> str:
    passages = (passage(blocks, limit) for blocks in candidates)
    return next((text for text in passages if text[:80] not in said), "")


def _decisions(outline: Outline) -> Iterator[list[Block]]:
    """Where the decision may be, the likeliest place first."""
    for section in outline.find("decision")[:_SECTIONS_TRIED]:
        if section.is_prominent or section.is_heading or not outline.fields("summary", "proposal"):
            # What follows "Decision:" on its own line is the statement, whatever comes later.
            is_stated = not section.is_heading and bool(section.opener.text)
            yield _body(section) if is_stated else _from_cue(_body(section), "deciding")
    if option := marked_choice(outline):
        yield [Block("paragraph", 1, option.summary), *_from_first_prose(discussion(option, outline))]
    for section in outline.fields("summary", "proposal")[:_SECTIONS_TRIED]:
        yield _from_cue(_body(section), "deciding")
    yield from map(_body, outline.find("proposal", "summary")[:_SECTIONS_TRIED])
    yield _opening_prose(outline)
    yield _from_cue(_from_first_prose(_without_metadata(outline.blocks[:200])), "deciding")
    yield [block for block in _without_metadata(outline.preamble[:40]) if block.kind == "item"]


def _reasons(outline: Outline, decision: str) -> Iterator[list[Block]]:
    # A record's rationale defends its decision. A proposal's defends details, and its motivation gives the reason.
    first: list[Role] = ["rationale", "motivation"] if "decision" in outline.roles else ["motivation", "rationale"]
    for section in outline.find(*first, "context", "drivers", "goals", "notes")[:40]:
        parent_role = block_role(section.parent) if section.parent else None
        if section.is_prominent or parent_role in ("decision", "context", "motivation"):
            yield _from_cue(_body(section), "reasoning")
    yield from map(_body, outline.find("context", "motivation", "rationale", "verdict")[:_SECTIONS_TRIED])
    for index, block in enumerate(outline.blocks[:200]):
        if block.kind == "heading" and _asks_why(block.text):
            yield under_heading(outline.blocks, index)
    yield _opening_prose(outline)
    for section in outline.fields("summary")[:_SECTIONS_TRIED]:
        yield _unquoted(_body(section), decision)
    # Outside a section of reasons, "must" and "needs" specify. Only "because" explains.
    yield from ([block] for block in _unquoted(outline.blocks[:30], decision) if _makes_point(block, "because"))


def _unquoted(blocks: list[Block], quoted: str) -> list[Block]:
    """The paragraphs of which nothing has been quoted yet."""
    said = fold(inline.plain(quoted))
    return [block for block in blocks if _is_prose(block) and fold(inline.plain(block.text))[:30] not in said]


def _asks_why(heading: str) -> bool:
    opening = words(heading)[:2]
    return len(opening) == 2 and role_of(opening[0]) == "motivation" and not has_cue("negation", opening[1])


def _verdicts(outline: Outline) -> Iterator[list[Block]]:
    """What the document says of having been turned down."""
    for section in outline.find("verdict")[:_SECTIONS_TRIED]:
        yield [block for block in section.blocks if " " in block.text]
    for section in outline.fields("status")[:_SECTIONS_TRIED]:
        yield [block for block in section.own_blocks if len(words(block.text)) > 4 and not block.label]
    for block in outline.blocks[:200]:
        if block.kind == "paragraph" and len(words(block.text)) > 6 and (_is_notice(block) or _turns_down(block)):
            yield [block]
    for section in outline.fields("history")[:1]:
        yield [block for block in section.blocks if len(words(block.text)) > 8 and has_cue("refusing", block.text)]


def _body(section: Section) -> list[Block]:
    blocks = [block for block in section.blocks[:200] if block_role(block) not in FIELD_ROLES and not _is_notice(block)]
    # `### Decision` straight under `## Decision outcome` adds nothing.
    while blocks and blocks[0].kind == "heading" and block_role(blocks[0]):
        blocks = blocks[1:] if block_role(blocks[0]) != "consequences" else []
    blocks = list(takewhile(lambda block: not _digresses(block, section), blocks))
    pairs = zip([section.opener, *blocks], blocks, strict=False)
    return [block for before, block in pairs if not _is_aside(block) or before.text.endswith(":")] or blocks


def _is_aside(block: Block) -> bool:
    """A quotation, a note, or an editor's paragraph in italics."""
    in_italics = re.fullmatch(r"[*_][^*_]{80,}[*_]", block.text) is not None
    is_note = block.label.lower() in ("note", "notes") or opens_with("remarking", block.text)
    return block.aside or in_italics or is_note


def _digresses(block: Block, section: Section) -> bool:
    role = block_role(block)
    return role in _DIGRESSIONS and role != section.role


def _from_cue(blocks: list[Block], cue: Cue) -> list[Block]:
    """A long section may open with background. Then start at the first paragraph that comes to the point."""
    seen = 0
    for index, block in enumerate(blocks[:20]):
        if block.kind == "heading":
            break
        if block.kind != "code" and _makes_point(block, cue):
            is_late = seen > MAX_PASSAGE // 2 and block.kind == "paragraph" and not block.level
            return _with_antecedent(blocks, index) if is_late else blocks
        seen += len(block.text) * (block.kind != "code")
    return blocks


def _with_antecedent(blocks: list[Block], start: int) -> list[Block]:
    """The blocks from `start`, after the sentence that their opening "It" or "However" leans on."""
    if not refers_back(blocks[start].text):
        return blocks[start:]
    before = blocks[start - 1]
    sentence = last_sentence(before.text)
    if not _is_prose(before) or before.level or refers_back(sentence) or len(sentence) > MAX_PASSAGE // 2:
        return blocks
    return [replace(before, text=sentence), *blocks[start:]]


def _makes_point(block: Block, cue: Cue) -> bool:
    text = fold(f"{block.label} {block.text[:MAX_PASSAGE]}")
    # "We decided against it" is not yet the decision.
    return any(
        not has_cue("refusing", text[match.start() : match.end() + 8]) for match in cue_pattern(cue).finditer(text)
    )


def _opening_prose(outline: Outline) -> list[Block]:
    return _from_first_prose(_without_metadata(outline.preamble[:40]))


def _without_metadata(blocks: list[Block]) -> list[Block]:
    """Without fields, the lists under them, editors' notes, and lines such as "Ticket: 12"."""
    kept, end = [], 0
    for index, block in enumerate(blocks):
        if block.kind != "heading" and (block.label or block.aside or _is_header_line(block)):
            end = max(end, index + 1 + len(under_item(blocks, index)))
        elif index >= end:
            kept.append(block)
    return kept


def _is_header_line(block: Block) -> bool:
    label, value = split_label(inline.plain(block.text.partition("\n")[0]))
    return 0 < len(words(label)) <= 3 and len(value.split()) <= 6 and not value.endswith(".")


def _from_first_prose(blocks: list[Block]) -> list[Block]:
    """The first paragraph of prose, and what follows it under the same heading."""
    rest = takewhile(lambda block: block.kind != "heading", dropwhile(lambda block: not _is_prose(block), blocks))
    return [block for block in rest if block.kind != "field" and not block.label]


def _is_prose(block: Block) -> bool:
    if block.kind != "paragraph" or block.label or len(words(block.text[:200])) < 4:
        return False
    return not _is_notice(block) and not (len(block.text) < 60 and status_in(block.text))


def _is_notice(block: Block) -> bool:
    return block.kind == "paragraph" and notice_status(first_sentence(block.text[:300])) is not None


def _turns_down(block: Block) -> bool:
    return _is_aside(block) and has_cue("refusing", block.text[:MAX_PASSAGE])
