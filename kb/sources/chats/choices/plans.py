"""A plan that a person approved, cut down to its title, its approach and its reason."""

import re

from kb.sources.chats.choices.choice import QUOTE_LETTERS, TITLE_LETTERS, Choice
from kb.sources.chats.choices.chores import is_chore
from kb.sources.chats.choices.wording import capitalised, plain, shortened
from kb.sources.chats.conversation import Turn
from kb.sources.chats.syntax import prose_of

_HEADING = re.compile(r"(?m)^(#{1,4}) +(.+)$")
_REASON = re.compile(r"(?i)context|problem|why|motivation|background|root cause|rationale|issue")
_APPROACH = re.compile(r"(?i)approach|solution|design|decision|strategy|summary|overview|goal|fix")


def planned(turn: Turn) -> Choice | None:
    parts = _HEADING.split(prose_of(turn.text))
    sections = list(zip(parts[2::3], parts[3::3], strict=True))
    if not sections or is_chore(sections[0][0]):
        return None
    title = re.sub(r"(?i)^(?:implementation )?plan: ", "", plain(sections[0][0]))
    why = next((body for heading, body in sections[1:] if _REASON.search(heading)), "")
    approach = next((body for heading, body in sections[1:] if _APPROACH.search(heading)), title)
    return Choice(
        basis="plan",
        title=shortened(capitalised(title), TITLE_LETTERS),
        decision=shortened(plain(approach), 600),
        why=shortened(plain(why), 500),
        quote=sections[0][0][:QUOTE_LETTERS],
        turn=turn,
        confidence=0.7,
        question=title,
    )
