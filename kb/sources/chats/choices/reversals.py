"""Whether a choice takes the place of an earlier one in its conversation."""

import re

from kb.sources.chats.choices.choice import Choice
from kb.sources.chats.choices.wording import terms

_SECOND_THOUGHT = re.compile(r"(?i)\binstead\b(?! of)|\bon second thought|\bscratch that|\bchanged my mind")


def replaces(later: Choice, earlier: Choice, *, is_next: bool) -> bool:
    if later.turn.key == earlier.turn.key:
        return False
    if later.title == earlier.title or (terms(later.question) and terms(later.question) == terms(earlier.question)):
        return True
    if later.basis == earlier.basis == "answer":
        # "Yes" to one question says nothing of "Yes" to another.
        is_related = terms(later.question) & terms(earlier.question)
        return bool(is_related) and len(_options(later)) > 1 and _options(later) == _options(earlier)
    if terms(later.question) and terms(earlier.question) and not terms(later.question) & terms(earlier.question):
        return False
    if is_next and later.picked and earlier.picked and _SECOND_THOUGHT.search(later.quote):
        return True
    return _turns_down(later, earlier) or _turns_down(earlier, later)


def _options(choice: Choice) -> set[frozenset[str]]:
    return {terms(choice.picked), *_rejected(choice)}


def _rejected(choice: Choice) -> set[frozenset[str]]:
    """The labels, without their descriptions."""
    return {terms(option.partition(": ")[0]) for option in choice.rejected}


def _turns_down(one: Choice, other: Choice) -> bool:
    return bool(terms(other.picked)) and terms(other.picked) in _rejected(one)
