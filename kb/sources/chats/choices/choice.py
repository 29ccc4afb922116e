from typing import Literal

from msgspec import Struct

from kb.sources.chats.conversation import Turn

TITLE_LETTERS = 110


class Passage(Struct, frozen=True):
    # Stands in the turn's text, letter for letter.
    quote: str
    turn: Turn


class Choice(Struct, kw_only=True, frozen=True):
    basis: Literal["answer", "plan", "typed"]
    title: str
    decision: str
    why: str = ""
    rejected: tuple[str, ...] = ()
    # Stands in the turn's text, letter for letter.
    quote: str
    # Always one in which the person acts.
    turn: Turn
    confidence: float
    # The assistant's words that the person took up. A reply such as "option 2" needs them as a second source.
    offer: Passage | None = None
    # What was picked, in the fewest words, and the question that it settles. A reversal is told by these.
    picked: str = ""
    question: str = ""
