"""What one document says on its own. These are cached, so they hold no full text."""

import datetime
from typing import Literal

from msgspec import Struct

from kb.records.vocabulary import Status
from kb.sources.documents.found import StatedRule

DateOrder = Literal["day first", "month first"]


class WrittenDate(Struct, frozen=True, omit_defaults=True):
    """A date as written. One that reads two ways has both `days`, the day-first one first."""

    text: str
    days: tuple[datetime.date, ...]
    line: int = 1
    # Set where the spelling could have read two ways but the numbers allow only one, as in 22/10/2024.
    order: DateOrder | None = None


class Reference(Struct, frozen=True, omit_defaults=True):
    """A mention of another decision: by path or address, by number, or else by `text` as its name."""

    text: str
    line: int
    target: str = ""
    series: str = ""
    number: int | None = None


class Note(Struct, frozen=True):
    message: str
    line: int


class Entry(Struct, kw_only=True, omit_defaults=True):
    """One decision: a whole document, or one entry of a log."""

    title: str
    # What the file's name would make of it, if that has nothing in common with the title.
    title_by_name: str = ""
    anchor: str = ""
    series: str = ""
    number: int | None = None
    status: Status = "unknown"
    date: WrittenDate | None = None
    decision: str = ""
    why: str = ""
    rejected: tuple[str, ...] = ()
    deciders: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    named_paths: tuple[str, ...] = ()
    applies_to: tuple[str, ...] = ()
    rules: tuple[StatedRule, ...] = ()
    supersedes: tuple[Reference, ...] = ()
    superseded_by: tuple[Reference, ...] = ()
    warnings: tuple[Note, ...] = ()


class Reading(Struct, kw_only=True, omit_defaults=True):
    """A document's decisions, and any `doubt` that it is a record.

    With a doubt and no entries it is rejected outright. With both, it is a record only among other records.
    """

    entries: tuple[Entry, ...] = ()
    doubt: str = ""
