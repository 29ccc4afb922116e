"""One reason why a decision governs a path."""

from typing import Literal

from msgspec import Struct

Way = Literal["comment", "applies_to", "rule", "service"]

# What the code itself cites says most, and what is only said of its service says least.
_RANKS = {"comment": 0, "applies_to": 1, "rule": 1, "service": 2}


class Ground(Struct, kw_only=True, frozen=True):
    by: Way
    path: str
    # The pattern, the service's name, or what the comment calls the decision.
    match: str
    line: int | None = None
    # The replaced decision that was cited or that applied, where this one stands in for it.
    through: str | None = None


def breadth(ground: Ground) -> tuple[int, bool, int, int]:
    """Sorts the most specific ground first."""
    steps = ground.match.strip("/").split("/") if ground.by in ("applies_to", "rule") else []
    literal = sum(map(is_literal, steps))
    return _RANKS[ground.by], bool(ground.through), -literal, len(steps) - literal


def is_literal(step: str) -> bool:
    """Whether one step of a pattern can match nothing but itself."""
    return not any(mark in step for mark in "*?[\\")


def in_words(ground: Ground) -> str:
    words = {
        "comment": f"{ground.path}:{ground.line} names {ground.match}",
        "applies_to": f"to {ground.match}",
        "rule": f"by a rule, to {ground.match}",
        "service": f"to the service {ground.match}",
    }[ground.by]
    if not ground.through:
        return words
    return f"{words}, which it replaced" if ground.by == "comment" else f"{words}, in place of {ground.through}"
