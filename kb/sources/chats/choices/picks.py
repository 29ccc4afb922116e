"""A typed reply that picks one of the alternatives that the assistant listed."""

import re

from msgspec.structs import replace

from kb.sources.chats.choices.answers import chosen_in
from kb.sources.chats.choices.choice import Choice, Passage
from kb.sources.chats.choices.chores import is_chore
from kb.sources.chats.choices.offers import Offer, offer_in
from kb.sources.chats.choices.wording import ASSENT, any_phrase, as_sentence, plain, quoted, sentences, terms
from kb.sources.chats.conversation import Question, Turn
from kb.sources.chats.syntax import prose_of

_PICK = re.compile(
    rf"(?i)(?:{ASSENT}){{0,3}}(?:I think )?(?:let['’]?s |we['’]ll |we should |I['’]d (?:like (?:it )?to )?|I )?"
    r"(?:just )?(?:(?:do|go with|go for|go|use|take|pick|try|implement|prefer|like|choose|want) )?"
    r"(?P<word>(?:option|approach) )?[(#]?(?P<key>[1-6a-f])\)?"
    # What follows shows that it is neither an article nor a count.
    r"(?=\s*$|[,.!:;)](?:\s|$)|\s[—–-]\s|(?<=\))\s| (?:then|please|for now|but|because|since|it is)\b"
    r"| (?:is|sounds|seems|looks) (?:the )?(?:good|fine|best|better|right|great))"
)
_NAMES = re.compile(
    rf"(?i)(?:{ASSENT}){{0,3}}(?:let['’]?s (?:go for|try|do)|(?<=, )|go for) ?([\w `./-]{{3,60}}?)\s*(?:[.!(]\B|\(|$)"
)
_QUALIFIES = re.compile(r"(?i)(?:but|because|since|except|only|with(?:out)?) ")
_AGAINST = any_phrase("no|not|don.t|without|drop|remove|skip|avoid|replace|instead|from|off")
_ANOTHER_PICK = re.compile(r"(?im)^\W{0,3}(?:(?:and|then|or) )?[1-6b-f]\b|^\(?[1-6b-f][.)]|, [1-6] ?[-:]|\band [1-6]\b")


def picked(turn: Turn, assistant: Turn, named: str = "") -> Choice | None:
    """`named` is what the person said they want, if they used words for it."""
    reply = turn.text.strip()
    found = _PICK.match(reply)
    if not named and (words := _NAMES.match(reply)) and not re.match(r"(?i)no|nah", reply):
        named = words[1]
    if not (found or terms(named)) or not (offer := offer_in(prose_of(assistant.text))):
        return None
    key = _by_key(found, offer) if found else _by_name(named, offer)
    if key not in offer.alternatives:
        return None
    option, line = offer.alternatives[key]
    if len(terms(offer.question)) < 2 and len(terms(option.label.partition(" (")[0])) < 4:
        # "Use a wrapper" does not tell a colleague what for.
        return None
    options = tuple(alternative.option for alternative in offer.alternatives.values())
    choice = chosen_in(Question(text=offer.question, options=options, chosen=(option.label,)), turn)
    if not choice or is_chore(option.description):
        return None
    # What the person adds may narrow the option, as in "2, but off by default".
    added = sentences(reply[found.end() :].lstrip(" ,.!:;)—–-").partition("\n")[0])[:1] if found else []
    remarks = [as_sentence(plain(text)) for text in added if _QUALIFIES.match(text) and "?" not in text]
    return replace(
        choice,
        basis="typed",
        decision=" ".join([choice.decision, *remarks]),
        offer=Passage(quoted(line), assistant),
        confidence=0.7,
    )


def _by_key(found: re.Match[str], offer: Offer) -> str:
    first = sentences(found.string[found.end() :][:500])[:1]
    is_question = (
        bool(first) and first[0].endswith("?") and not re.search(r"(?i)\b(?:can|could) (?:you|we)\b", first[0])
    )
    if is_question or _ANOTHER_PICK.search(found.string[found.end() :]) or not (offer.is_last_list or found["word"]):
        return ""
    return found["key"].lower()


def _by_name(named: str, offer: Offer) -> str:
    """The words have to be most of one label, and "Redis" does not pick "Drop Redis"."""
    wanted = terms(named)
    labels = {key: option.label for key, (option, _) in offer.alternatives.items() if wanted <= terms(option.label)}
    if len(labels) != 1:
        return ""
    ((key, label),) = labels.items()
    return key if 2 * len(wanted) >= len(terms(label)) and not _AGAINST.search(label) else ""
