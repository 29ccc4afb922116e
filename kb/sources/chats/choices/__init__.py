"""The decisions that a conversation shows without a model: answers, approved plans, and choices typed in plain words."""

from collections.abc import Iterable, Iterator

from kb.sources.chats.choices.answers import answered
from kb.sources.chats.choices.choice import Choice
from kb.sources.chats.choices.plans import planned
from kb.sources.chats.choices.reversals import replaces
from kb.sources.chats.choices.statements import stated
from kb.sources.chats.conversation import Turn

__all__ = ["Choice", "choices_in"]

# A choice is held back for this many more, in case one of them reverses it.
_HELD = 100


def choices_in(turns: Iterable[Turn]) -> Iterator[Choice]:
    """The turns are those of one conversation, already redacted."""
    held: list[Choice] = []
    for choice in _every_choice(turns):
        held = [earlier for earlier in held if not replaces(choice, earlier)]
        held.append(choice)
        if len(held) > _HELD:
            yield held.pop(0)
    yield from held


def _every_choice(turns: Iterable[Turn]) -> Iterator[Choice]:
    for turn in turns:
        if turn.role in ("answer", "plan"):
            if choice := answered(turn) if turn.role == "answer" else planned(turn):
                yield choice
        elif turn.role == "human":
            yield from stated(turn)
