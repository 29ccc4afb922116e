"""Reads free-form design documents: their paragraphs, and the decisions that they state in so many words."""

import re
from collections.abc import Iterator

from msgspec import Struct

from kb.base.privacy import Redactor
from kb.records.vocabulary import Status
from kb.sources.chats.choices.wording import as_order, as_sentence, as_title, quoted, terms
from kb.sources.chats.quotes import located
from kb.sources.documents import markup
from kb.sources.documents.fields.prose import sentences
from kb.sources.documents.fields.statuses import stated_status
from kb.sources.documents.guards import check_parsable, readable_text
from kb.sources.documents.labels import with_labels
from kb.sources.documents.location import may_be_design, names_design
from kb.sources.documents.markup import inline
from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.outline import Outline

_CHOICES = r"(?:key|design|architectur\w+|technical|technology) (?:decisions|choices)"
_LIST_OF_CHOICES = re.compile(rf"(?i)[\W\d]*(?:\w+ )?{_CHOICES}(?: (?:and|&) [\w-]+)?\W*")
_DESIGN_SECTION = re.compile(rf"(?i)\b(?:{_CHOICES}|alternatives considered|design rationale|trade-?offs)\b")
_LABELLED = re.compile(r"(?i)(?:design |final )?decision ?(?:#?\d+)?: (?P<what>.+)")
_LEAD = re.compile(r"\*\*(?P<what>[^*]{6,110}?)[.:]?\*\*[\s:.—–-]+(?P<why>\S.{20,})")
_WE = r"(?:^|, |\bso |\btherefore )(?:we|the team)(?:['’]ve| have| has)?(?: \w+ly| therefore)? "
_CHOSE = re.compile(
    rf"(?i){_WE}(?:(?:chosen?|decided|opted) (?P<to>(?:not )?to)"
    r"|chosen?|picked|selected|opted for|(?:decided|settled|standardi[sz]ed) on|(?:went|gone) with"
    r"|(?P<no>decided against)|(?:will )?use(?= .+ (?:because|instead of|rather than) )) (?P<what>.+)"
)
_WAS_CHOSEN = re.compile(
    r"(?P<what>[A-Z][^,:;]{1,60}) (?:was|were|has been) (?:chosen|selected|picked)"
    r"(?P<rest> (?:over|instead of|because|for|as) .+)"
)
_REASON = re.compile(r"(?i),? (?:because|since|so that|in order to|due to|given that) |, (?:as|which|so) |[:;] | [—–] ")
_CONTRAST = re.compile(r"(?i) (?:over|instead of|rather than) (.+?)(?= (?:for|to|in|as|when)\b|[,(]|$)")
_VAGUE = re.compile(
    r"(?i)(?:use |do |go with )?(?:it|this|that|these|those|them|they|the (?:latter|former|following))\b"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:this|that|above|such an?) (?:approach|option|way|solution|design|idea|route)\b")
_OPEN = re.compile(r"(?i)\?|\b(?:if|whether|tbd|todo|pending|undecided|initially|originally|at first|previously)\b")
_EXPLAINS = re.compile(r"(?i)(?:rationale|reason|why): ")


class Statement(Struct):
    title: str
    quote: str
    why: str = ""
    rejected: tuple[str, ...] = ()


class Paragraph(Struct):
    heading: str
    # Without markup, and with secrets hidden.
    text: str
    statement: Statement | None = None


class Design(Struct):
    status: Status
    paragraphs: list[Paragraph]


def read_design(path: str, data: bytes) -> Design | None:
    """Of a document that is not named as a design, only the sections that are. Raises `Unreadable`."""
    if not may_be_design(path):
        return None
    text = readable_text(data)
    title = re.search(r"(?m)^[#=] .*", text[:2000])
    is_design = names_design(f"{path} {title[0] if title else ''}")
    if not (is_design or _DESIGN_SECTION.search(text)):
        return None
    blocks = _blocks(path, text)
    status = stated_status(Outline(with_labels(blocks)))[0]
    if status not in ("unknown", "accepted", "proposed"):
        return None
    paragraphs = list(_paragraphs(blocks, whole=is_design))
    return Design("proposed" if status == "proposed" else "accepted", paragraphs) if paragraphs else None


def holds_quote(path: str, data: bytes, quote: str) -> bool:
    """Whatever its markup and line breaks now are. Raises `Unreadable`."""
    text = "\n\n".join(map(_plain, _blocks(path, readable_text(data))))
    return located(quote, text, 0) is not None


def _blocks(path: str, text: str) -> list[Block]:
    check_parsable(text)
    return markup.parse(path, text)


def _plain(block: Block) -> str:
    return Redactor().redact(inline.plain(" | ".join(block.cells) or block.text))


def _paragraphs(blocks: list[Block], *, whole: bool) -> Iterator[Paragraph]:
    headings: list[Block] = []
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if block.kind == "heading":
            headings = [*(one for one in headings if one.level < block.level), block]
        is_inside = whole or any(_DESIGN_SECTION.search(one.text) for one in headings)
        if block.kind in ("paragraph", "item", "row") and is_inside and (text := _plain(block)):
            *_, above, heading = ["", "", *map(_plain, headings[-2:])]
            statement = None if block.kind == "row" else _stated(text, heading, _plain(after) if after else "")
            if statement is None and _LIST_OF_CHOICES.fullmatch(heading) and block.level <= 1:
                statement = _led(block, text)
            elif statement is None and _LIST_OF_CHOICES.fullmatch(above) and before and before.kind == "heading":
                statement = _headed(heading, text) if block.kind == "paragraph" else None
            yield Paragraph(heading, text, statement)


def _stated(text: str, heading: str, following: str) -> Statement | None:
    for sentence in sentences(text):
        if (choice := _choice_in(sentence)) is None or _OPEN.search(sentence) or sentence.endswith(":"):
            continue
        what, *reason = _REASON.split(choice.rstrip("."), maxsplit=1)
        is_a_label = _is_a_label(what)
        if _VAGUE.match(what) or _POINTS_BACK.search(what) or (not reason and (is_a_label or len(terms(what)) < 2)):
            continue
        if is_a_label:
            return Statement(as_title(choice), quoted(sentence))
        explained = next((one for one in (*sentences(text), following) if _EXPLAINS.match(one)), "")
        why = (
            reason[0] if reason and not re.search(r"[:;—–]", choice[len(what) :][:2]) else explained.partition(": ")[2]
        )
        # "Use our own format" says nothing without its heading.
        is_bare = len(what.split()) <= 4 and what[1:].islower() and 0 < len(heading.split()) <= 4
        title = f"{heading}: {what}" if is_bare else what
        return Statement(as_title(title), quoted(sentence), as_sentence(why), tuple(_CONTRAST.findall(what)))
    return None


def _choice_in(sentence: str) -> str | None:
    """As an order, with all that follows it."""
    if found := _LABELLED.match(sentence):
        return _choice_in(found["what"]) or found["what"]
    if found := _CHOSE.search(sentence):
        what = as_order(found["what"])
        if found["to"]:
            return f"{'do not ' * found['to'].startswith('not')}{what}"
        return f"avoid {found['what']}" if found["no"] else what if what != found["what"] else f"use {what}"
    if (found := _WAS_CHOSEN.match(sentence)) and not _VAGUE.match(found["what"]):
        return "use " + re.sub(r"^(?:The|An?) ", lambda word: word[0].lower(), found["what"]) + found["rest"]
    return None


def _is_a_label(text: str) -> bool:
    """A few words in capitals name a subject, and no choice."""
    return len(text.split()) <= 3 and all(word[0].isupper() for word in text.split()) and not text.startswith("Use ")


def _led(block: Block, text: str) -> Statement | None:
    """A choice in bold, and then its explanation."""
    found = _LEAD.match(" ".join(block.text.split()))
    return _headed(Redactor().redact(inline.plain(found["what"])), text) if found else None


def _headed(heading: str, text: str) -> Statement | None:
    title = re.sub(r"^\W*\d+[.)] ", "", heading)
    if (
        _is_a_label(title)
        or len(title.split()) < 3
        or _OPEN.search(title)
        or title.lower().startswith("why ")
        or text.endswith(":")
    ):
        return None
    return Statement(as_title(title), quoted(text))
