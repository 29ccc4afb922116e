"""Finds the decision that a design's paragraph states in so many words."""

import re

from msgspec import Struct

from kb.sources.chats.choices.wording import as_order, as_sentence, as_title, quoted, terms
from kb.sources.documents.fields.prose import sentences

_LABELLED = re.compile(r"(?i)(?:design |final )?decision ?(?:#?\d+)?: (?P<what>.+)")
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


def stated_in(text: str, heading: str, following: str) -> Statement | None:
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
        is_set_off = re.search(r"[:;—–]", choice[len(what) :][:2])
        why = reason[0] if reason and not is_set_off else explained.partition(": ")[2]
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
        if found["no"]:
            return f"avoid {found['what']}"
        return what if what != found["what"] else f"use {what}"
    if (found := _WAS_CHOSEN.match(sentence)) and not _VAGUE.match(found["what"]):
        return "use " + re.sub(r"^(?:The|An?) ", lambda word: word[0].lower(), found["what"]) + found["rest"]
    return None


def _is_a_label(text: str) -> bool:
    """A few words in capitals name a subject, and no choice."""
    return len(text.split()) <= 3 and all(word[0].isupper() for word in text.split()) and not text.startswith("Use ")


def stated_by_heading(heading: str, text: str) -> Statement | None:
    """In a list of choices, the heading is the choice and the text explains it."""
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
