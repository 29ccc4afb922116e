"""Chooses the passages that say what was decided and why."""

from collections.abc import Iterator
from itertools import takewhile

from kb.records.vocabulary import Status
from kb.sources.documents.labels import FIELD_ROLES
from kb.sources.documents.languages import has_cue
from kb.sources.documents.languages.language import Cue, Role
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import Outline, Section, block_role
from kb.sources.documents.prose import MAX_PASSAGE, passage, sentences
from kb.sources.documents.statuses import notice_status, status_in
from kb.sources.documents.words import words

# Inside a section, these begin something else.
_DIGRESSIONS: tuple[Role, ...] = (
    "rationale", "consequences", "options", "alternatives", "comparison", "goals", "drivers", "decision", "other",
)  # fmt: skip
_MAX_VERDICT = 320
_SECTIONS_TRIED = 8


def decision_passage(outline: Outline) -> str:
    return next(filter(None, _decisions(outline)), "")


def reason_passage(outline: Outline, status: Status, decision: str) -> str:
    verdict = next(filter(None, _verdicts(outline)), "") if status in ("rejected", "withdrawn") else ""
    verdict = "" if verdict in decision else verdict
    reasons = _reasons(outline, MAX_PASSAGE - len(verdict))
    reason = next((text for text in reasons if text and text[:80] not in decision and text[:80] not in verdict), "")
    return f"{verdict}\n\n{reason}".strip()


def _decisions(outline: Outline) -> Iterator[str]:
    for section in outline.find("decision")[:_SECTIONS_TRIED]:
        if section.is_prominent or section.is_heading or not outline.fields("summary", "proposal"):
            yield passage(_from_cue(_body(section), "deciding"))
    for section in outline.fields("summary", "proposal")[:_SECTIONS_TRIED]:
        yield passage(_from_cue(_body(section), "deciding"))
    for section in outline.find("proposal", "summary")[:_SECTIONS_TRIED]:
        yield passage(_body(section))
    yield passage(_opening_prose(outline))
    yield passage(_from_cue([block for block in outline.blocks if _is_prose(block)], "deciding"))


def _reasons(outline: Outline, limit: int) -> Iterator[str]:
    # A record's rationale defends its decision. A proposal's defends details, and its motivation gives the reason.
    first: tuple[Role, ...] = (
        ("rationale", "motivation") if "decision" in outline.roles else ("motivation", "rationale")
    )
    for section in outline.find(*first, "context", "drivers", "goals", "notes")[:40]:
        parent_role = block_role(section.parent) if section.parent else None
        if section.is_prominent or parent_role in ("decision", "context", "motivation"):
            yield passage(_from_cue(_body(section), "reasoning"), limit)
    for section in outline.find("context", "motivation", "rationale")[:_SECTIONS_TRIED]:
        yield passage(_body(section), limit)
    yield passage(_opening_prose(outline), limit)
    for section in outline.fields("summary")[:_SECTIONS_TRIED]:
        yield passage(_body(section), limit)
    yield passage(
        [block for block in outline.blocks[:60] if _is_prose(block) and has_cue("reasoning", block.text)][:1], limit
    )


def _verdicts(outline: Outline) -> Iterator[str]:
    """What the document says of having been turned down."""
    for section in outline.find("verdict")[:_SECTIONS_TRIED]:
        yield passage(section.blocks, _MAX_VERDICT)
    for section in outline.fields("status", "proposal")[:_SECTIONS_TRIED]:
        blocks = [block for block in section.own_blocks if len(words(block.text)) > 6 and not block.label]
        if section.role == "status" or any(map(_is_notice, blocks[:1])):
            yield passage(blocks, _MAX_VERDICT)
    for block in outline.blocks[:60]:
        if block.kind == "paragraph" and len(words(block.text)) > 8 and _is_notice(block):
            yield passage([block], _MAX_VERDICT)


def _body(section: Section) -> list[Block]:
    blocks = [block for block in section.blocks[:200] if block_role(block) not in FIELD_ROLES and not _is_notice(block)]
    # `### Decision` straight under `## Decision outcome` adds nothing.
    while blocks and blocks[0].kind == "heading" and block_role(blocks[0]):
        blocks = blocks[1:] if block_role(blocks[0]) != "consequences" else []
    blocks = list(takewhile(lambda block: not _digresses(block, section), blocks))
    return [block for block in blocks if not block.aside] or blocks


def _digresses(block: Block, section: Section) -> bool:
    role = block_role(block)
    return role in _DIGRESSIONS and role != section.role


def _from_cue(blocks: list[Block], cue: Cue) -> list[Block]:
    """A long section may open with background. Then start at the first paragraph that comes to the point."""
    seen = 0
    for index, block in enumerate(blocks[:12]):
        if block.kind == "heading":
            break
        if block.kind != "code" and has_cue(cue, f"{block.label} {block.text[:MAX_PASSAGE]}"):
            return (
                blocks[index:] if seen > MAX_PASSAGE // 2 and block.kind == "paragraph" and not block.level else blocks
            )
        seen += len(block.text) * (block.kind != "code")
    return blocks


def _opening_prose(outline: Outline) -> list[Block]:
    blocks = [block for block in outline.preamble[:40] if block.kind != "field" and not block.label]
    start = next((index for index, block in enumerate(blocks) if _is_prose(block)), len(blocks))
    return blocks[start:]


def _is_prose(block: Block) -> bool:
    if block.kind != "paragraph" or block.label or len(words(block.text[:200])) < 4:
        return False
    return not _is_notice(block) and not (len(block.text) < 60 and status_in(block.text))


def _is_notice(block: Block) -> bool:
    return block.kind == "paragraph" and any(map(notice_status, sentences(block.text[:300])[:1]))
