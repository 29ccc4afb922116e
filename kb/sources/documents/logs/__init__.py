"""Splits a file that holds many decisions. A new layout is a module, and a line in `_LAYOUTS`."""

import re
from collections import Counter

from kb.base.errors import Unreadable
from kb.sources.documents.fields.titles import Title
from kb.sources.documents.languages import has_cue
from kb.sources.documents.location import Location, mentions_decisions, names_decisions, names_template
from kb.sources.documents.logs import headings, lists, tables
from kb.sources.documents.logs.entry import Claim, LogEntry
from kb.sources.documents.names import label
from kb.sources.documents.outline import Outline
from kb.sources.documents.words import slug

MAX_ENTRIES = 2000

# The first that finds entries is the log's layout.
_LAYOUTS = (
    headings.marked_entries,
    tables.entries,
    lists.marked_entries,
    headings.bare_entries,
    lists.bare_entries,
)
_PLACEHOLDER = re.compile(r"(?:\w+[- ])?(?:n{1,4}|x{3,4}|yyyy.mm.dd)\s*[-–—:.]|[\[{<].*[\]}>]$|title$", re.I)


def split_log(location: Location, title: Title, outline: Outline, *, included: bool) -> list[LogEntry]:
    """The entries of a log, or nothing if the document is not one."""
    if not location.may_be_log:
        return []
    claim = _claim(location, title, outline, included)
    if not _looks_like_one_record(title, outline, claim):
        found = next(filter(None, (layout(outline.blocks, claim) for layout in _LAYOUTS)), [])
    else:
        # A log may open with a sample of its format.
        found = headings.marked_entries(outline.blocks, Claim.NONE) if claim >= Claim.NAMED else []
    if len(found) > MAX_ENTRIES:
        raise Unreadable(f"the log has more than {MAX_ENTRIES:,} entries", found[MAX_ENTRIES].line)
    return _anchored([entry for entry in found if not _is_sample(entry.title.text)])


def _claim(location: Location, title: Title, outline: Outline, included: bool) -> Claim:
    if not (location.is_named_as_log or names_decisions(title.text)):
        hinted = mentions_decisions(location.name.subject) or mentions_decisions(title.text)
        return Claim.NAMED if included and hinted else Claim.HINTED if included or hinted else Claim.NONE
    if location.is_front_page and not included:
        return Claim.FRONT_PAGE
    topics = " ".join(block.text[:200] for block in outline.blocks if block.kind == "heading")
    about_records = has_cue("template", topics) or re.search(r"\badrs?\b", f"{location.name.subject} {topics}", re.I)
    is_sole = location.is_named_as_log and not (location.among_decisions or location.name.is_serial or about_records)
    return Claim.SOLE if is_sole else Claim.NAMED


def _looks_like_one_record(title: Title, outline: Outline, claim: Claim) -> bool:
    if title.series and title.number is not None and not names_decisions(title.text):
        return True
    if outline.fields("decision") and outline.fields("status", "context"):
        return True
    return claim == Claim.NONE and bool(outline.fields("status"))


def _is_sample(title: str) -> bool:
    return not title or _PLACEHOLDER.match(title) is not None or names_template(title)


def _anchored(entries: list[LogEntry]) -> list[LogEntry]:
    """An entry is known by its number. Where two share that, or it has none, its title tells them apart."""
    numbers = [slug(label(entry.title.series, entry.title.number) or "") for entry in entries]
    uses = Counter(numbers)
    seen: Counter[str] = Counter()
    anchored = []
    for entry, number in zip(entries, numbers, strict=True):
        anchor = number if number and uses[number] == 1 else slug(f"{number} {entry.title.text}")[:80] or "entry"
        seen[anchor] += 1
        anchored.append(entry._replace(anchor=anchor if seen[anchor] == 1 else f"{anchor}-{seen[anchor]}"))
    return anchored
