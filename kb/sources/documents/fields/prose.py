"""Shortens a section to a few sentences of its own words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from kb.sources.documents.languages import has_cue, opens_with, phrases, says_nothing, telling_words
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.words import words

MAX_PASSAGE = 480

_ENOUGH = 280
_MAX_BLOCKS = 40
_BOUNDARY = re.compile(r"`+|\*\*|[\[\]()]|(?<=[.!?])\s+|(?<=[.!?][\"”»*)])\s+|(?<=[.!?]\*\*)\s+")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.?g|i\.?e|vs|cf|approx|incl|bzw|ca|z\. ?b|d\. ?h|p\. ?ex|no|nr)|^\W*\d+)\.$", re.I
)
_PLACEHOLDER = re.compile(r"\{.*\}|\[[^\]]*\]|\\?<.*>")


def sentences(text: str) -> list[str]:
    """Splits Markdown at sentence ends, but never inside code, bold text, a link or brackets."""
    found: list[str] = []
    start = depth = 0
    in_code = in_bold = False
    for match in _BOUNDARY.finditer(text):
        mark = match[0]
        if mark[0] == "`":
            in_code = not in_code
        elif in_code:
            continue
        elif mark == "**":
            in_bold = not in_bold
        elif mark in "[]()":
            depth = depth + 1 if mark in "[(" else max(depth - 1, 0)
        elif (
            not depth and not in_bold and not _ABBREVIATION.search(text[max(start, match.start() - 12) : match.start()])
        ):
            found.append(text[start : match.start()])
            start = match.end()
    return [*found, text[start:]] if text[start:] else found


def first_sentence(text: str) -> str:
    return next(iter(sentences(text[: inline.MAX_CHARACTERS])), "")


def last_sentence(text: str) -> str:
    return next(reversed(sentences(text[-inline.MAX_CHARACTERS :])), "")


def refers_back(text: str) -> bool:
    """Whether the text opens mid-thought. "This is slow" does, and "This proposal adds a cache" does not."""
    opening = words(text[:80])[:2]
    names_itself = not (telling_words(" ".join(opening)) or phrases("filler").intersection(opening))
    return opens_with("referring", text) and not names_itself


def shorten(text: str, limit: int) -> str:
    """As many whole sentences as fit. If not even one does, its opening words."""
    if len(text) > limit:
        text = inline.LINK.sub(r"\1", text)
    kept = ""
    for sentence in sentences(text):
        if len(kept) + len(sentence) >= limit:
            break
        kept = f"{kept} {sentence}".lstrip()
    if kept or not text:
        return kept
    return inline.plain(text)[: limit - 1].rsplit(" ", 1)[0].rstrip(",;:").replace("<", r"\<") + "…"


def passage(blocks: list[Block], limit: int = MAX_PASSAGE) -> str:
    """The opening paragraphs and lists of these blocks, as Markdown."""
    pieces = list(_readable(blocks[:_MAX_BLOCKS]))
    kept: list[Block] = []
    room = limit
    for index, piece in enumerate(pieces):
        introduced = bool(kept) and (_is_lead_in(kept[-1].text) or piece.kind == "item")
        if limit - room >= _ENOUGH and not introduced:
            break
        share = _share(pieces, index, room)
        text = shorten(piece.text, share)
        if text.endswith("…") and kept and (limit - room > _ENOUGH // 2 or share < 80):
            break
        kept.append(replace(piece, text=text))
        room -= len(text) + 4
        if room < 40 or (piece.kind != "item" and len(text) < len(inline.LINK.sub(r"\1", piece.text))):
            break
    return _joined(kept)


def _share(pieces: list[Block], index: int, room: int) -> int:
    """The items of a list share the room, so that a long first item does not hide the others."""
    if pieces[index].kind != "item":
        return room
    following = next((count for count, piece in enumerate(pieces[index:]) if piece.kind != "item"), len(pieces) - index)
    opening = next((each for each in sentences(pieces[index].text) if len(each) > 30), "")
    return min(room, max(room // following, len(opening) + 32))


def _readable(blocks: list[Block]) -> Iterator[Block]:
    """The blocks that can be quoted, as paragraphs and list items. A heading joins the text under it."""
    heading = ""
    resumed = {following for block, following in _with_next(blocks) if _resumes(following, block)}
    blocks = [
        block for block, following in _with_next(blocks) if not (block in resumed or _is_caption(block, following))
    ]
    for block, following in _with_next(blocks):
        if block.kind == "heading":
            heading = re.sub(r"^[\d.]+\s+", "", inline.plain(block.text)).rstrip(":.")
        if block.kind == "paragraph" and block.level > blocks[0].level:
            continue
        text = _quotable_text(block)
        if text and _dangles(text, block, following):
            text = _without_lead_in(text)
        if says_nothing(text) or _PLACEHOLDER.fullmatch(text):
            continue
        if block.kind == "paragraph":
            # The heading must not crowd out the sentence under it.
            fits = heading and len(heading) + len(first_sentence(text)) < MAX_PASSAGE - len("**.** ")
            yield Block("paragraph", block.line, f"**{heading}.** {text}" if fits else text)
        else:
            if heading:
                yield Block("paragraph", block.line, f"{heading}:")
            yield Block("item", block.line, text, block.level)
        heading = ""


def _with_next(blocks: list[Block]) -> Iterator[tuple[Block, Block | None]]:
    return zip_longest(blocks, blocks[1:])


def _is_caption(block: Block, following: Block | None) -> bool:
    """A word or two over a code block, such as "**Python:**"."""
    over_code = block.kind == "paragraph" and following is not None and following.kind == "code"
    return over_code and _is_lead_in(block.text) and len(words(block.text)) <= 2


def _resumes(block: Block | None, before: Block) -> bool:
    """The end of a sentence that a code block interrupted."""
    return before.kind == "code" and block is not None and block.kind == "paragraph" and block.text[:1].islower()


def _dangles(text: str, block: Block, following: Block | None) -> bool:
    """Whether the text leads into something that will not be quoted."""
    if following is None:
        return _is_lead_in(text)
    if following.kind == "code":
        return _is_lead_in(text) or (block.kind == "paragraph" and text[-1].isalpha())
    is_picture = following.kind == "paragraph" and not inline.plain(following.text)
    return _is_lead_in(text) and (is_picture or (following.kind == "paragraph" and following.level > block.level))


def _is_lead_in(text: str) -> bool:
    return text.rstrip("*").endswith(":")


def _quotable_text(block: Block) -> str:
    if block.kind == "row":
        cells = [text for cell in block.cells[:3] if (text := inline.portable(cell))]
        return " — ".join(cells) if block.level else ""
    if block.kind not in ("paragraph", "item"):
        return ""
    text = re.sub(r"^(?:\[[ xX]\]|#+) ", "", inline.portable(block.text))
    return f"{block.label}: {text}".strip() if block.label else text


def _without_lead_in(text: str) -> str:
    """A closing sentence that announces what is left out is dropped, unless it says something itself."""
    *earlier, last = sentences(text)
    is_unfinished = len(words(last)) < 6 or words(last)[-1] in phrases("article")
    is_needed = not earlier and (len(words(last)) >= 25 or has_cue("deciding", last))
    if is_unfinished or (has_cue("pointing", last) and not is_needed):
        return " ".join(earlier)
    return re.sub(r" ?:?(\**)$", r".\1", text, count=1)


def _joined(pieces: list[Block]) -> str:
    while pieces and _is_lead_in(pieces[-1].text):
        last = pieces.pop()
        if (text := _without_lead_in(last.text)) and text != last.text:
            pieces.append(replace(last, text=text))
    top = min((piece.level for piece in pieces if piece.level), default=0)
    lines: list[str] = []
    for previous, piece in zip([None, *pieces], pieces, strict=False):
        in_list = previous is not None and previous.kind == piece.kind == "item"
        marker = ("  - " if in_list and top and piece.level > top else "- ") if piece.kind == "item" else ""
        lines.append(("\n" if in_list else "\n\n") + marker + piece.text)
    return "".join(lines).strip()
