"""Holds what a model found against the conversation. Nothing that a model says of it is taken on trust."""

from kb.agents.agent import share
from kb.agents.prompts.extractors import Finding
from kb.base.text import clipped
from kb.index.terms import question_terms
from kb.pipeline.chats.findings import AGREED_LETTERS, Candidate, Discard, Reason, day_of, turn_hash
from kb.pipeline.chats.transcript import Transcript, words_of
from kb.records.vocabulary import PageKind
from kb.sources.chats.conversation import Turn
from kb.sources.chats.quotes import accepts, in_whole_sentences, is_question, located
from kb.sources.chats.windows import Passage, Window

LEAST_CONFIDENCE = 0.5
TITLE_LETTERS = 110
PROSE_LETTERS = 600
OPTION_LETTERS = 160
MOST_REJECTED = 5


class _Refused(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


def checked(kind: PageKind, finding: Finding, window: Window, transcript: Transcript) -> Candidate | Discard:
    def worded(text: str, letters: int = PROSE_LETTERS) -> str:
        return clipped(transcript.clean(text), letters)

    title, solution = worded(finding.title, TITLE_LETTERS).rstrip("."), worded(getattr(finding, "solution", ""))
    try:
        quote, agreed, act = _evidence(kind, finding, window, transcript)
        if not is_borne_out(title, window.text) or (kind == "problem" and not solution):
            raise _Refused("unsupported")
        if not finding.lasting or share(finding.confidence) < LEAST_CONFIDENCE:
            raise _Refused("passing")
    except _Refused as refused:
        return Discard(kind, title, refused.reason)
    return Candidate(
        kind=kind,
        basis="model",
        title=title,
        statement=worded(finding.statement),
        why=worded(finding.why),
        rejected=tuple(worded(one, OPTION_LETTERS) for one in getattr(finding, "rejected", [])[:MOST_REJECTED]),
        solution=solution,
        quote=quote,
        agreed=clipped(agreed, AGREED_LETTERS),
        turn=turn_hash(act),
        date=day_of(act, transcript.chat),
        confidence=share(finding.confidence),
    )


def _evidence(kind: PageKind, finding: Finding, window: Window, transcript: Transcript) -> tuple[str, str, Turn]:
    """The quote, the words that accepted it, and the person's turn that it hangs on."""
    reason: Reason = "quote"
    # An agent often repeats what it was told, so the person's turns are tried first.
    for place, passage in sorted(enumerate(window.passages), key=lambda item: not item[1].is_act):
        if quote := _quoted(finding.quote, passage):
            try:
                agreed, act = _backing(kind, finding, quote, window, place)
            except _Refused as refused:
                reason = refused.reason
                continue
            if transcript.given.holds(quote, act, is_the_persons=passage.role != "assistant"):
                raise _Refused("served")
            return quote, agreed, act
    raise _Refused(reason)


def _quoted(quote: str, passage: Passage, *, however_short: bool = False) -> str | None:
    """It must be both in what the model was shown and in the turn itself, which has none of kb's marks."""
    if not located(quote, passage.text, 0):
        return None
    is_short_enough = however_short or passage.turn.question is not None
    for text in words_of(passage.turn):
        if found := located(quote, text, 0) if is_short_enough else located(quote, text):
            return found if however_short else in_whole_sentences(found, text)
    return None


def _backing(kind: PageKind, finding: Finding, quote: str, window: Window, place: int) -> tuple[str, Turn]:
    passage = window.passages[place]
    if passage.is_act:
        if passage.role != "plan" and kind != "problem" and is_question(quote):
            raise _Refused("unaccepted")
        return "", passage.turn
    if kind == "problem":
        # A fix is a fact, and needs nobody's consent. It hangs on the turn that led to it.
        if asked := next((one for one in reversed(window.passages[:place]) if one.is_act), None):
            return "", asked.turn
    elif (reply := next((one for one in window.passages[place:] if one.is_act), None)) and reply.role == "human":
        agreed = _quoted(finding.accepted_with, reply, however_short=True)
        if agreed and accepts(agreed, reply.turn.text, quote):
            return agreed, reply.turn
    raise _Refused("unaccepted")


def is_borne_out(title: str, text: str) -> bool:
    """A true quote under an invented title would pass for evidence."""
    terms, there = question_terms(title), {term[:5] for term in question_terms(text)}
    return bool(terms) and sum(term[:5] in there for term in terms) * 3 >= len(terms)
