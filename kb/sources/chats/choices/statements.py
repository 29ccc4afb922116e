"""A choice that a person stated in their own words. Only the plainest English forms count."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kb.sources.chats.choices.choice import Choice, Passage
from kb.sources.chats.choices.chores import is_chore, is_cosmetic
from kb.sources.chats.choices.wording import (
    ASSENT,
    any_phrase,
    as_order,
    as_sentence,
    as_title,
    plain,
    quoted,
    sentences,
    terms,
)
from kb.sources.chats.conversation import Turn
from kb.sources.chats.syntax import prose_of

_CLAUSE_START = r"(?:^|[,;:—–] | - |\b(?:so|but|then|and|think|guess|ok|okay|yeah|yes|no|actually) )"
_SETTLED = (
    r"we(?:['’]ve| have)? (?:decided|agreed) (?:to|that we(?: will|['’]ll)?)|decision:"
    r"|(?:from now on|going forward),? we(?: will|['’]ll)?"
)
_INTENDED = (
    r"let['’]?s|we['’]ll|we (?:will|should|must)|(?:I|we) (?:do )?want (?:us )?to"
    r"|we(?:['’]re| are)(?: going to|(?= (?:going with|sticking|switching|migrating)))"
    r"|I(?:['’]d| would) (?:(?:like|prefer) (?:us )?to|rather)|we(?= (?:always|never) (?:want|store|allow))"
    r"|I(?:['’]d)? suggest (?:that )?we"
)
_ADVERB = r"(?:just|still|also|then|actually|instead|now|simply|completely|definitely|be) "
_RESOLVE = re.compile(rf"(?i){_CLAUSE_START}(?:(?P<settled>{_SETTLED})|{_INTENDED}) (?:{_ADVERB}){{0,2}}(?P<act>.+)")
_ORDER = re.compile(rf"(?i)(?:{ASSENT}){{0,3}}(?:just )?(?P<act>.+)")
CHOOSES = re.compile(
    r"(?i)(?:use|go with|stick (?:to|with)|stay (?:on|with)|adopt|standardi[sz]e on|default to"
    r"|(?:switch|migrate|move) from (?P<left>.{1,40}?) to|(?:switch|migrate)(?: .{1,50}?)? to"
    r"|(?:replace|(?:remove|drop)(?=.* and use )) (?P<old>.{1,60}?) (?:with|by|and use)"
    r"|(?P<against>stop (?:using|supporting)|drop support for|(?:not|no longer) (?:use|support))) (?P<what>.+)"
)
_DESIGNS = re.compile(
    r"(?i)(?:store|keep|put|move|make|return|treat|send|fail|pin|cache|drop|remove|rename|split|require)\b"
)
_RULE = re.compile(r"(?i)(?:never|always) \w")
# As in "a released migration must never be edited".
_RULE_FOR_A_THING = re.compile(
    r"(?i)(?!(?:it|this|that|they|there|you|I|we)\b)(?:\S+ ){1,6}?(?:must|should) (?:never|always|not(?=.* ever\b)) "
)
_CONTRAST = re.compile(
    r"(?i)(?:,? instead of|,? rather than|, not|(?<=\w) and not) (.+?)(?=[,;(]| [—–-] | for | in | wher|[.!]?$)"
)
_REASON = re.compile(r"(?i)[,;]? \(?(?:because|since|given that|as (?=it|we|they|that)|so that) ?(.+)")
# A request or an aside that shares the sentence.
_TAIL = re.compile(
    r"(?i)(?:,| and| but| -) (?:and |then |also )?(?:(?:can|could) (?:you|we)|let['’]?s|we could)\b| \((?:I|we)\b"
)
_DOUBT = any_phrase(
    r"if|unless|maybe|perhaps|might|wonder\w*|whether|not sure|don['’]?t think|either|or|some ?day|eventually",
    r"said|says|suggest(?:s|ed|ion)",
)
_POINTS_BACK = re.compile(
    r"(?i)(?:it|this|that|these|those|them|your|the same|option|approach|https?|[1-9a-f](?:\W*$|[,.] ))\b"
)
# More than this is a pasted review or ticket, whose "we should" is somebody else's suggestion.
_LONGEST_TYPED = 1200


def stated(turn: Turn) -> Iterator[Choice]:
    prose = prose_of(turn.text)
    if len(prose) > _LONGEST_TYPED:
        prose = prose[:_LONGEST_TYPED].partition("\n")[0]
    own = re.sub(r'(?m)^[ \t]*[>⏺❯].*|"""(?s:.*?)(?:"""|\Z)|["“][^"“”]{60,}["”]', "", prose)
    for sentence in sentences(own):
        if sentence in turn.text and (choice := _choice(sentence, turn)):
            yield choice


def with_context(choice: Choice, assistant: Turn) -> Choice:
    """A bare "switch to v6" means little to a colleague, so it gets the last thing that the assistant said of v6."""
    wanted = terms(choice.picked)
    if not wanted or len(terms(choice.decision + " " + choice.why)) > 3:
        return choice
    said = (re.sub(r"^(?:[-*>]|\d\.) ", "", sentence) for sentence in sentences(prose_of(assistant.text)))
    telling = [
        text
        for text in said
        if wanted <= terms(text) and len(terms(text)) > 4 and text[0] not in "|#[" and "?" not in text
    ]
    if not telling:
        return choice
    quote = quoted(telling[-1])
    return replace(choice, decision=f"{choice.decision} In reply to: “{plain(quote)}”", offer=Passage(quote, assistant))


def contrasted_in(act: str) -> tuple[str, ...]:
    """What the act turns down, if it says."""
    contrast, chooses = _CONTRAST.search(act), CHOOSES.match(act)
    rejected = contrast[1] if contrast else chooses and (chooses["old"] or chooses["left"])
    return (plain(rejected),) if rejected else ()


def _choice(sentence: str, turn: Turn) -> Choice | None:
    resolve = _RESOLVE.search(sentence)
    if not (found := resolve or _ORDER.match(sentence)):
        return None
    act = _TAIL.split(found["act"], maxsplit=1)[0]
    act = as_order(act) if resolve else act
    lead = sentence[: found.start("act")]
    reason = _REASON.search(act)
    core = act[: reason.start()] if reason else act
    if "?" in act or _DOUBT.search(lead + core) or is_chore(core) or is_cosmetic(core):
        return None
    chooses, contrast = CHOOSES.match(core), _CONTRAST.search(core)
    what = _CONTRAST.sub("", chooses["what"]) if chooses else core.partition(" ")[2]
    if not terms(what) or _POINTS_BACK.match(what):
        return None
    is_explained = bool(reason or contrast)
    if not resolve and _RULE_FOR_A_THING.match(core):
        counts = True
    elif resolve:
        counts = bool(chooses or resolve["settled"] or _RULE.match(core) or (is_explained and _DESIGNS.match(core)))
    else:
        # A bare order is mostly a small edit, unless it gives a reason or names a product.
        counts = bool(chooses and (reason or re.match(r"[A-Z][a-z]", what)))
    if not counts:
        return None
    return Choice(
        basis="typed",
        title=as_title(plain(core)),
        decision=as_sentence(plain(core)),
        why=as_sentence(plain(_unbracketed(reason[1]) if reason else _cause(lead))),
        rejected=contrasted_in(core),
        quote=quoted(sentence if len(lead) < 150 else sentence[found.start() :].lstrip(",;:—–- ")),
        turn=turn,
        question=purpose[1] if (purpose := re.search(r" for (.+)", core)) else "",
        confidence=0.7 if is_explained else 0.6,
        picked=re.split(r"[,;(]| (?:for|as|in|but|and|instead)\b", what)[0].strip(" .!")
        if chooses and not chooses["against"]
        else "",
    )


def _unbracketed(reason: str) -> str:
    return reason if "(" in reason else reason.rstrip(".)")


def _cause(lead: str) -> str:
    """As in "it clashes with the standard library, so let's…"."""
    found = re.fullmatch(rf"(?i)(?:{ASSENT}){{0,3}}+(.+?),? so (?:I \w+ )?\S+(?: \w+){{0,3}} ", lead)
    return found[1] if found else ""
