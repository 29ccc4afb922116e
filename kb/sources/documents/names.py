"""The number, date and subject in a file's name, such as `ADR-0012-use-postgresql`."""

import datetime
import re
from contextlib import suppress
from typing import NamedTuple

from kb.sources.documents.paths import identity

DECISION_SERIES = ("adr", "madr", "adl", "dr", "dec", "decision")
PROPOSAL_SERIES = ("rfc", "rfd", "pep", "kep")
SERIES = DECISION_SERIES + PROPOSAL_SERIES

# A team may wrap the series in its own words: ODH-ADR-Operator.
SERIES_PATTERN = rf"(?:[a-z]{{2,10}}[-_])?(?:{'|'.join(SERIES)})(?:[-_][a-z]{{1,12}})?"
_DATED = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")
_NUMBERED = (
    re.compile(rf"(?P<series>{SERIES_PATTERN})[-_ .]?(?P<number>\d{{1,6}})(?!\d)", re.I),
    re.compile(r"(?:n[or]\.?|(?P<series>[a-z]{1,4}))[-_ ]?(?P<number>0\d{2,5}|\d{3,4})(?![^-_ .])", re.I),
    re.compile(r"(?!(?:19|20)\d\d-\d\d\b)(?P<series>)(?P<number>\d{1,6})(?![^-_ .])"),
)


class Name(NamedTuple):
    subject: str
    series: str = ""
    number: int | None = None
    date: datetime.date | None = None

    @property
    def is_serial(self) -> bool:
        return self.number is not None or self.date is not None


def name_of(path: str) -> Name:
    text = identity(path).rpartition("/")[2]
    date = None
    if dated := _DATED.search(text):
        with suppress(ValueError):
            date = datetime.date(int(dated[1]), int(dated[3]), int(dated[4]))
            text = (text[: dated.start()] + text[dated.end() :]).strip("-_ .")
    for pattern in _NUMBERED:
        if match := pattern.match(text):
            return Name(
                text[match.end() :].strip("-_ ."), tidy_series(match["series"] or ""), int(match["number"]), date
            )
    return Name(text, date=date)


def tidy_series(series: str) -> str:
    """Acronyms in capitals, and longer words with one: `odh-adr-operator` gives `ODH-ADR-Operator`."""
    return "-".join(part.upper() if len(part) <= 4 else part.capitalize() for part in re.split("[-_ ]", series))


def label(series: str, number: int | None) -> str | None:
    if number is None:
        return None
    return f"{series}-{number}" if series else str(number)
