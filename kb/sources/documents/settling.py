"""Weighs the readings of a repository's documents together."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from collections.abc import Set as AbstractSet

from msgspec.structs import replace

from kb.sources.documents.applies_to import applies_to
from kb.sources.documents.copied_titles import copies_among
from kb.sources.documents.found import Findings, FoundDecision, Place, Remark
from kb.sources.documents.names import label, name_of
from kb.sources.documents.paths import identity, shelf
from kb.sources.documents.reading import DateOrder, Entry, Reading, WrittenDate
from kb.sources.documents.succession import find_predecessors

# A file is often named a few days before or after the date inside it.
_NEAR = datetime.timedelta(days=7)


def settle(readings: Mapping[str, Reading], paths: AbstractSet[str]) -> Findings:
    """Every decision in these documents. `paths` holds the commit's files, and its folders with a closing slash."""
    records = records_among(readings)
    skipped = [Remark(path, readings[path].doubt) for path in sorted(readings) if path not in records]
    entries = _entries(records)
    copies = list(copies_among(entries))
    entries |= {copy: _retitled(entries[copy]) for copy, _ in copies}
    predecessors, warnings = find_predecessors(entries)
    warnings += [_copy_warning(copy, original) for copy, original in copies]
    orders = _date_orders(entries)
    record_folders = {f"{identity(path)}/" for path in records}
    decisions = []
    for place, entry in entries.items():
        decision = _decision(place, entry, orders)
        decision.supersedes = predecessors.get(place, ())
        # A rule that names no paths is meant for all, so a guess must not narrow it.
        if not (entry.applies_to or entry.rules):
            decision.applies_to = applies_to(place.path, entry.named_paths, paths, record_folders)
        decisions.append(decision)
        warnings += [Remark(place.path, note.message, note.line) for note in entry.warnings]
        if entry.date and decision.date is None:
            warnings.append(_two_way_warning(place.path, entry.date))
    warnings.sort(key=lambda warning: (warning.path, warning.line or 0))
    return Findings(decisions=decisions, skipped=skipped, warnings=warnings)


def stated_alone(
    path: str, reading: Reading, neighbours: Callable[[], Mapping[str, Reading]] = dict
) -> list[FoundDecision]:
    """One document's decisions, supposing that it is a record, without what only other documents can tell.

    Its `neighbours` are read only if its heading may be a copy.
    """
    entries = _entries({path: reading})
    if any(entry.title_by_name for entry in reading.entries):
        copies = copies_among(_entries(records_among(neighbours())) | entries)
        entries |= {copy: _retitled(entries[copy]) for copy, _ in copies if copy in entries}
    orders = _date_orders(entries)
    return [_decision(place, entry, orders) for place, entry in entries.items()]


def records_among(readings: Mapping[str, Reading]) -> dict[str, Reading]:
    """The sure records, and the doubtful ones in folders where they do not outnumber the sure ones."""
    candidates = {path: readings[path] for path in sorted(readings) if readings[path].entries}
    doubtful = {path: _kin(path) for path, reading in candidates.items() if reading.doubt}
    shelves = {folder for folder, _ in doubtful.values()}
    sure = Counter(_kin(path) for path in candidates if path not in doubtful and shelf(path) in shelves)
    unsure = Counter(doubtful.values())
    left_out = {path for path, kin in doubtful.items() if sure[kin] < max(2, unsure[kin])}
    return {path: reading for path, reading in candidates.items() if path not in left_out}


def _entries(readings: Mapping[str, Reading]) -> dict[Place, Entry]:
    return {Place(path, entry.anchor): entry for path, reading in readings.items() for entry in reading.entries}


def _retitled(entry: Entry) -> Entry:
    return replace(entry, title=entry.title_by_name)


def _copy_warning(copy: Place, original: Place) -> Remark:
    name = original.path.rpartition("/")[2]
    return Remark(copy.path, f"it has the same heading as {name}, so its title is taken from the file's name")


def _kin(path: str) -> tuple[str, bool]:
    """Numbered records vouch for numbered neighbours, and not for the notes that lie among them."""
    return shelf(path), name_of(path).is_serial


def _date_orders(entries: Mapping[Place, Entry]) -> dict[str, set[DateOrder]]:
    """The orders of day and month that each file, and each folder, is seen to use."""
    orders: dict[str, set[DateOrder]] = defaultdict(set)
    for place, entry in entries.items():
        if entry.date and (order := entry.date.order or _order_by_name(place.path, entry.date)):
            orders[place.path].add(order)
            orders[shelf(place.path)].add(order)
    return orders


def _order_by_name(path: str, date: WrittenDate) -> DateOrder | None:
    if len(date.days) == 1 or (named := name_of(path).date) is None:
        return None
    day_first, month_first = (abs(day - named) <= _NEAR for day in date.days)
    if day_first == month_first:
        return None
    return "day first" if day_first else "month first"


def _day(path: str, date: WrittenDate, orders: Mapping[str, set[DateOrder]]) -> datetime.date | None:
    if len(date.days) == 1:
        return date.days[0]
    seen = orders.get(path) or orders.get(shelf(path), set())
    return date.days["month first" in seen] if len(seen) == 1 else None


def _two_way_warning(path: str, date: WrittenDate) -> Remark:
    message = (
        f'the date "{date.text}" could be {date.days[0]} or {date.days[1]}, and is left out; write it as YYYY-MM-DD'
    )
    return Remark(path, message, date.line)


def _decision(place: Place, entry: Entry, orders: Mapping[str, set[DateOrder]]) -> FoundDecision:
    return FoundDecision(
        place=place,
        title=entry.title,
        status=entry.status,
        date=_day(place.path, entry.date, orders) if entry.date else None,
        number=label(entry.series, entry.number),
        decision=entry.decision,
        why=entry.why,
        rejected=entry.rejected,
        deciders=entry.deciders,
        tags=entry.tags,
        applies_to=entry.applies_to,
        rules=entry.rules,
    )
