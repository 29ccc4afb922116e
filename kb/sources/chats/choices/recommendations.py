"""What the assistant recommended, where the person's next words accept it."""

import re

from kb.sources.chats.choices.choice import Choice, Passage
from kb.sources.chats.choices.chores import is_chore, is_cosmetic
from kb.sources.chats.choices.statements import CHOOSES, contrasted_in
from kb.sources.chats.choices.wording import (
    ASSENT,
    PROPOSAL,
    as_order,
    as_sentence,
    as_title,
    plain,
    quoted,
    sentences,
    shortened,
    terms,
)
from kb.sources.chats.conversation import Turn
from kb.sources.chats.syntax import prose_of

_ACCEPTS = re.compile(
    rf"(?i)(?!no|nah|hmm)(?:{ASSENT}){{0,3}}(?:yes|yeah|yep|yup|sure|agreed|I agree|sounds good|(?:let['’]?s )?"
    r"(?:(?:do|implement) (?:it|that|this)|go (?:ahead|for it|with (?:that|it|your \w+))|make (?:that|the) change))"
    r"(?:,? (?:please|then))?\s*(?:[.!]|$)"
)
_RECOMMENDS = re.compile(
    r"(?i)(?:I(?:['’]d| would)? (?:recommend|suggest|propose)(?: that)?(?: we)?|I['’]d(?= (?:use|go with|keep|store))"
    r"|(?:my )?(?:recommendation|suggestion)(?::| is(?: to)?)"
    r"|the (?:clean(?:est)?|right|proper|best|simplest|safest|correct|better) "
    r"(?:fix|approach|solution|option|way|design)(?: here)? (?:is|would be)(?: to)?) (?P<act>.+)"
)
_CARRYING_OUT = frozenset(("ahead", "implement", "apply", "wire", "set", "build"))
_REASON = re.compile(r"(?i),? (?:because|since) | [—–-] ")


def accepted(turn: Turn, assistant: Turn) -> Choice | None:
    reply = turn.text.strip()
    if len(reply) > 200 or not _ACCEPTS.match(reply) or re.search(r"(?i)\b(?:but|instead|not)\b", reply):
        return None
    said = sentences(prose_of(assistant.text))
    if not (advice := _advice_in(said)):
        return None
    sentence, words = advice
    act, *reason = _REASON.split(as_order(words), maxsplit=1)
    if len(terms(act)) < 2 or is_chore(act) or is_cosmetic(act) or re.search(r"(?i)\boption \w\b|\?| or |:$", act):
        return None
    return Choice(
        basis="typed",
        title=as_title(act),
        decision=as_sentence(shortened(act, 400)),
        why=as_sentence(shortened("".join(reason), 400)),
        rejected=contrasted_in(act),
        quote=quoted(reply),
        turn=turn,
        offer=Passage(quoted(sentence), assistant),
        confidence=0.6,
    )


def _advice_in(said: list[str]) -> tuple[str, str] | None:
    """The sentence that "yes" agrees to, and the act in it."""
    closing = [sentence for sentence in said[-2:] if sentence.endswith("?")]
    if any(is_chore(question) or " or " in question for question in closing):
        return None
    advice = [(sentence, found["act"]) for sentence in said if (found := _RECOMMENDS.match(plain(sentence)))]
    proposal = PROPOSAL.fullmatch(plain(closing[-1])) if closing else None
    # A closing question may ask for something other than the advice.
    if len(advice) == 1 and (not proposal or terms(proposal[1]) - _CARRYING_OUT <= terms(" ".join(advice[0]))):
        return advice[0]
    return (closing[-1], proposal[1]) if proposal and CHOOSES.match(proposal[1]) else None
