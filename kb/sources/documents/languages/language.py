"""What kb must know of a human language. Phrases are separated by commas; case and accents do not matter."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from kb.records.vocabulary import Status

# What a heading, a label or a column says of the text under it. A field's value is a word or a line.
FieldRole = Literal[
    "title",
    "number",
    "status",
    "date",  # The day of the decision.
    "created",
    "updated",
    "deciders",
    "authors",
    "tags",
    "supersedes",
    "superseded_by",
]
SectionRole = Literal[
    "metadata",  # A section that holds fields.
    "history",
    "decision",
    "summary",
    "proposal",
    "rationale",
    "motivation",
    "context",
    "drivers",
    "goals",
    "options",  # All that were weighed, with the chosen one among them.
    "alternatives",  # Those not chosen.
    "comparison",
    "consequences",
    "verdict",  # Why a proposal was turned down.
    "notes",
    "agenda",
    "other",  # Known not to be a title, an option or a log's entry.
]
Role = FieldRole | SectionRole

Cue = Literal[
    "supersedes",
    "superseded_by",
    "partly",
    "itself",  # Words by which a document calls itself: this, decision.
    "filler",  # Words that may stand around "supersedes" without changing who supersedes what.
    "article",
    "and",
    "negation",
    "deciding",
    "reasoning",
    "nothing",  # Fills a field that has no value.
    "pointing",  # Points ahead, to code or a picture.
    "referring",  # Opens a sentence that leans on the one before.
    "remarking",  # Opens a side note.
    "see",  # Sends the reader elsewhere.
    "narrowing",  # Limits a supersession to one matter.
    "because",
    "refusing",
    "suggesting",  # Brings up an alternative.
    "objecting",  # Says why it will not do.
    "chosen",
    "option",
    "choices",  # Announces several options.
    "aspects",  # What options are judged by, and so no option.
    "drawback",
    "template",
    "meeting",
    "guide",
    "log",  # Names of a file, heading or folder that collects decisions.
    "qualifier",  # Words that such a name may also have.
    "proposals",  # Names of a folder that collects proposals.
]


@dataclass(frozen=True)
class Language:
    # Names the month names in Babel.
    locale: str
    # A phrase that ends in `*` also matches a heading that goes on.
    labels: Mapping[Role, str]
    statuses: Mapping[Status, str]
    cues: Mapping[Cue, str]
