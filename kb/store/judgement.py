"""Tells what a person did to a record from what kb did."""

from kb.base.errors import Unreadable
from kb.records.fields import differing_fields, edited_fields
from kb.records.merge import NOTHING, Version, was_judged
from kb.store.snapshot import Shelf, Unit


def version_of(shelf: Shelf, unit: Unit) -> Version:
    entry = shelf.parsed(unit.entry).entry
    try:
        return Version(shelf.page(unit.record), entry.fields if entry else {}) if unit.record else NOTHING
    except Unreadable:
        # Nothing can be known of a version that was broken, so every difference from it counts as a change.
        return NOTHING


def is_as_extracted(shelf: Shelf, unit: Unit) -> bool:
    version = version_of(shelf, unit)
    return not edited_fields(version.page, version.extracted) and not version.page.comment_count


def shows_judgement(shelf: Shelf, base: Unit, unit: Unit) -> bool:
    """Whether a person has written, dismissed, restored, kept, edited or annotated the record since `base`."""
    entry, base_entry = shelf.parsed(unit.entry).entry, shelf.parsed(base.entry).entry
    if entry is None or unit.dismissed != base.dismissed or entry.kept != (base_entry and base_entry.kept):
        return True
    before, after = version_of(shelf, base), version_of(shelf, unit)
    if before.page.comment_count != after.page.comment_count:
        return True
    # Whoever takes a pending edge out again leaves the page as it was, and only the ledger shows it.
    names = {*differing_fields(before.page, after.page), *edited_fields(after.page, after.extracted)}
    return any(was_judged(name, before, after) for name in names)
