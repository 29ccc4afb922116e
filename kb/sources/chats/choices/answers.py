"""A question with options that a person answered."""

import re

from kb.sources.chats.choices.choice import QUOTE_LETTERS, TITLE_LETTERS, Choice
from kb.sources.chats.choices.chores import is_chore
from kb.sources.chats.choices.wording import plain, shortened
from kb.sources.chats.conversation import Turn


def answered(turn: Turn) -> Choice | None:
    question = turn.question
    if not question or not question.chosen or len(question.options) < 2 or is_chore(question.text):
        return None
    picked = ", ".join(map(_label, question.chosen))
    return Choice(
        basis="answer",
        title=shortened(f"{question.topic or question.text}: {picked}", TITLE_LETTERS),
        decision=f"{plain(question.text)} {picked}.",
        why=" ".join(option.description for option in question.options if option.label in question.chosen),
        rejected=tuple(_label(option.label) for option in question.options if option.label not in question.chosen),
        quote=turn.text[:QUOTE_LETTERS],
        turn=turn,
        confidence=0.8,
        picked=picked,
        question=question.text,
    )


def _label(label: str) -> str:
    return re.sub(r"^(?:Option \w|[A-D1-9])(?: ?[—–:.)]| -) ", "", plain(label))
