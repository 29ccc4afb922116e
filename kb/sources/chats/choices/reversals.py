"""Whether a choice takes the place of an earlier one in its conversation."""

from kb.sources.chats.choices.choice import Choice
from kb.sources.chats.choices.wording import terms


def replaces(later: Choice, earlier: Choice) -> bool:
    if later.turn.key == earlier.turn.key:
        return False
    if len(terms(later.question)) > 1 and terms(later.question) == terms(earlier.question):
        return True
    if later.basis == earlier.basis == "answer":
        # "Yes" to one question says nothing of "Yes" to another.
        return (
            len(_options(later)) > 1 and _options(later) == _options(earlier) and later.title[:12] == earlier.title[:12]
        )
    return _turns_down(later, earlier) or _turns_down(earlier, later)


def _options(choice: Choice) -> set[frozenset[str]]:
    return {terms(label) for label in (choice.picked, *choice.rejected)}


def _turns_down(one: Choice, other: Choice) -> bool:
    picked = terms(other.picked)
    return bool(picked) and any(picked == terms(label) for label in one.rejected)
