"""What a pattern says of a family of documents."""

import re
from typing import Literal

from msgspec import Struct

from kb.records.vocabulary import Status
from kb.sources.documents.paths import MARKUPS, extension

Family = Literal["adr", "rfc", "design"]
Role = Literal[
    "summary",
    "context",
    "goals",
    "non-goals",
    "decision",
    "design",
    "rationale",
    "options",  # All that were weighed, with the chosen one among them.
    "alternatives",
    "consequences",
    "risks",
    "testing",
    "rollout",
    "questions",
    "references",
    "history",
    "status",
    "date",
    "deciders",
    "authors",
    "tags",
    "supersedes",
]

# The slot that a field gets, by the role of its label.
SLOTS = {
    **{role: role for role in ("status", "date", "deciders", "authors", "tags", "supersedes", "decision")},
    "created": "date",
    "updated": "date",
    "context": "why",
    "motivation": "why",
    "alternatives": "rejected",
}

TABLE_RULE = re.compile(r"\|[\s:|]*-[\s:|-]*")
# `Key: value` as YAML, TOML, a mail header, a list item, an attribute or in bold; or a table's row.
_FIELD_LINES = (
    re.compile(r"(?P<lead>\| *[*_]{0,2}(?P<label>[^\W\d_][^|*]{0,40}?):?[*_]{0,2}:? *\| ?)(?P<value>[^|]*)\|?\s*"),
    re.compile(
        r"(?P<lead>(?:[-*+] +|> |:|#{2,4} )?[*_]{0,2}(?P<label>[^\W\d_][\w /()'-]{0,40}?)"
        r"(?: ?:[*_]{1,2}|[*_]{0,2} ?::?| =)(?: +|$))(?P<value>.*)"
    ),
)


class Heading(Struct, frozen=True):
    text: str
    # 1 for a section of the document, and 2 for one inside the section before it.
    level: int = 1
    role: Role | None = None
    # False for one that the team only sometimes writes.
    usual: bool = True


class Form(Struct, kw_only=True):
    """`file_name`, `opening` and `sidecar` hold slots such as `${title}`."""

    id: str = ""
    title: str = ""
    family: Family = "design"
    folder: str = "."
    # The folder whose documents share one count, if that is a wider one.
    numbered_in: str = ""
    file_name: str = "${slug}.md"
    sidecar_name: str = ""
    # The one file that holds every entry, if the team keeps a log.
    log: str = ""
    # The team's own template, if the form was taken from one.
    template: str = ""
    # What marks a heading of each level: `##`, `==`, or in reStructuredText the character that underlines it.
    heading_marks: tuple[str, ...] = ()
    date_format: str = "yyyy-MM-dd"
    date_language: str = "en"
    statuses: dict[Status, str] = {}
    supersedes_label: str = "Supersedes"
    # All that comes before the first section: the title and the fields.
    opening: str = "# ${title}"
    sidecar: str = ""
    headings: tuple[Heading, ...] = ()
    terms: tuple[str, ...] = ()

    @property
    def markup(self) -> str:
        return MARKUPS.get(extension(self.log or self.file_name), "markdown")

    @property
    def fields(self) -> tuple[str, ...]:
        """The labels of the front matter, however it is written."""
        lines = f"{self.sidecar}\n{self.opening}".split("\n")
        labels = [field["label"] for field in fields_in(lines) if field]
        for head, rule, row in zip(lines, lines[1:], lines[2:], strict=False):
            if TABLE_RULE.fullmatch(rule) and not field_in(row):
                labels += filter(None, (cell.strip(" *") for cell in head.split("|")))
        return tuple(dict.fromkeys(labels))


def fields_in(lines: list[str]) -> list[re.Match[str] | None]:
    """For each line. The head of a table is no field."""
    pairs = zip(lines, [*lines[1:], ""], strict=False)
    return [None if TABLE_RULE.fullmatch(following) else field_in(line) for line, following in pairs]


def field_in(line: str) -> re.Match[str] | None:
    """Its `label`, its `value`, and the `lead` that is all before the value."""
    return next(filter(None, (pattern.fullmatch(line) for pattern in _FIELD_LINES)), None)
