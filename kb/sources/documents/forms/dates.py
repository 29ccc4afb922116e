"""The ways in which teams spell a date, as Unicode date patterns."""

import datetime
import re

from kb.base.errors import KbError
from kb.sources.documents.languages import LANGUAGES
from kb.sources.documents.reading import WrittenDate

ISO = "yyyy-MM-dd"
_IN_DIGITS = (
    ISO, "yyyy/MM/dd", "yyyy.MM.dd", "yyyy_MM_dd", "yyyyMMdd", "dd.MM.yyyy", "d.M.yyyy", "dd/MM/yyyy", "MM/dd/yyyy",
    "d/M/yyyy", "M/d/yyyy", "dd-MM-yyyy",
)  # fmt: skip
_IN_WORDS = (
    "d MMMM yyyy", "dd MMMM yyyy", "MMMM d, yyyy", "MMM d, yyyy", "d MMM yyyy", "dd-MMM-yyyy", "d-MMMM-yyyy",
    "d. MMMM yyyy", "d 'de' MMMM 'de' yyyy",
)  # fmt: skip


def spellings_of(date: WrittenDate) -> list[tuple[str, str]]:
    """Each pattern and language that would write it so, the commonest first."""
    if date.text == date.days[0].isoformat():
        return [(ISO, "en")]
    in_words = re.search(r"[^\W\d_]", date.text)
    for language in [each.locale for each in LANGUAGES] if in_words else ["en"]:
        patterns = _IN_WORDS if in_words else _IN_DIGITS
        if found := [one for one in patterns if any(spell(day, one, language) == date.text for day in date.days)]:
            return [(pattern, language) for pattern in found]
    return []


def spell(day: datetime.date, pattern: str, language: str = "en") -> str:
    from babel import UnknownLocaleError
    from babel.dates import format_date

    try:
        return str(format_date(day, pattern, language))
    except (UnknownLocaleError, ValueError, LookupError, AttributeError, TypeError) as error:
        raise KbError(f"The pattern's date format, {pattern!r} in {language!r}, cannot be used.") from error
