"""What reading decision documents gives to the rest of kb."""

import datetime

from msgspec import Struct

from kb.records.vocabulary import Status

StatedRule = dict[str, str | tuple[str, ...]]


class Place(Struct, frozen=True, order=True):
    """Where a decision is written. `anchor` tells a log's entries apart, and is empty for a whole file."""

    path: str
    anchor: str = ""


class FoundDecision(Struct, kw_only=True):
    """One decision as its document states it."""

    place: Place
    title: str
    status: Status = "unknown"
    date: datetime.date | None = None
    number: str | None = None
    decision: str = ""
    why: str = ""
    rejected: tuple[str, ...] = ()
    deciders: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    applies_to: tuple[str, ...] = ()
    rules: tuple[StatedRule, ...] = ()
    supersedes: tuple[Place, ...] = ()


class Remark(Struct, frozen=True):
    """Something to tell the user about one file."""

    path: str
    message: str
    line: int | None = None


class Findings(Struct, kw_only=True):
    decisions: list[FoundDecision]
    skipped: list[Remark]
    warnings: list[Remark]


class Excerpt(Struct, frozen=True):
    """The whole text of one decision, and the line of its file on which that begins."""

    text: str
    line: int = 1
