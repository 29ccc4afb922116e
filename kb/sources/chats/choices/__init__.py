"""The decisions that a conversation shows without a model: answers, approved plans, and choices typed plainly."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kb.sources.chats.choices.answers import answered
from kb.sources.chats.choices.choice import Choice
from kb.sources.chats.choices.picks import picked
from kb.sources.chats.choices.plans import planned
from kb.sources.chats.choices.recommendations import accepted
from kb.sources.chats.choices.reversals import replaces
from kb.sources.chats.choices.statements import stated, with_context
from kb.sources.chats.conversation import Turn

__all__ = ["Choice", "choices_in"]

# A choice is held back for this many more, in case one of them reverses it.
_HELD = 100


def choices_in(turns: Iterable[Turn]) -> Iterator[Choice]:
    """The turns are those of one conversation, already redacted."""
    held: list[Choice] = []
    for choice in _every_choice(turns):
        held = [earlier for earlier in held if not replaces(choice, earlier, is_next=earlier is held[-1])]
        held.append(choice)
        if len(held) > _HELD:
            yield held.pop(0)
    yield from held


def _every_choice(turns: Iterable[Turn]) -> Iterator[Choice]:
    # The message that the person replies to. One that is followed by more work asked nothing.
    assistant: Turn | None = None
    for turn in turns:
        if turn.role in ("answer", "plan"):
            if choice := answered(turn) if turn.role == "answer" else planned(turn):
                yield choice
        elif turn.role == "human":
            yield from _typed(turn, assistant)
        if turn.role not in ("injected", "agent"):
            assistant = turn if turn.role == "assistant" else None


def _typed(turn: Turn, assistant: Turn | None) -> list[Choice]:
    statements = list(stated(turn))
    if assistant is None:
        return statements
    if not statements:
        return [choice] if (choice := picked(turn, assistant) or accepted(turn, assistant)) else []
    # The assistant's list tells what was turned down, which a statement seldom does.
    first, *others = statements
    if listed := picked(turn, assistant, first.picked):
        return [replace(listed, quote=first.quote, why=f"{first.why} {listed.why}".strip()), *others]
    return [with_context(first, assistant), *others]
