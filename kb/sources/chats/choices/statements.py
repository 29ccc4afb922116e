"""A choice that a person stated in their own words."""

import re
from collections.abc import Iterator

from kb.sources.chats.choices.choice import QUOTE_LETTERS, TITLE_LETTERS, Choice
from kb.sources.chats.choices.chores import is_chore
from kb.sources.chats.choices.wording import capitalised, sentences, shortened, terms
from kb.sources.chats.conversation import Turn
from kb.sources.chats.syntax import prose_of

_STATEMENT = re.compile(r"(?i)\b(?:let'?s|we'll) ((?:use|go with|stick to|stick with|migrate to|switch to) (.+))")


def stated(turn: Turn) -> Iterator[Choice]:
    for sentence in sentences(prose_of(turn.text)):
        found = _STATEMENT.search(sentence)
        if (
            found
            and terms(found[2])
            and "?" not in sentence
            and not is_chore(sentence)
            and len(sentence) <= QUOTE_LETTERS
        ):
            decision = capitalised(found[1])
            title = shortened(decision, TITLE_LETTERS)
            yield Choice(basis="typed", title=title, decision=decision, quote=sentence, turn=turn, confidence=0.6)
