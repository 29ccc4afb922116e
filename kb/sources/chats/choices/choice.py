from typing import Literal

from msgspec import Struct

from kb.sources.chats.conversation import Turn

QUOTE_LETTERS = 300
TITLE_LETTERS = 110


class Choice(Struct, kw_only=True, frozen=True):
    basis: Literal["answer", "plan", "typed"]
    title: str
    decision: str
    why: str = ""
    rejected: tuple[str, ...] = ()
    # Stands in the turn's text, letter for letter.
    quote: str
    turn: Turn
    confidence: float
    # What was picked, in the fewest words, and the question that it settles. A reversal is told by these.
    picked: str = ""
    question: str = ""
