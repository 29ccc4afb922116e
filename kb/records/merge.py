"""Merges two versions of a file field by field. A person's change beats kb's, and the later of two scans wins."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from msgspec.structs import asdict

from kb.records.fields import Hashes, is_edited, label
from kb.records.items import gather
from kb.records.page import Page, is_section, split_comments
from kb.records.types import LedgerEntry


@dataclass(frozen=True)
class Version:
    """A page, with the hashes of what kb extracted for it. Without them, all of it is a person's."""

    page: Page
    extracted: Hashes = field(default_factory=dict)


class Merged(NamedTuple):
    page: Page
    # Fields that two people changed. The page holds their value from `theirs`, unless told to keep ours.
    conflicts: list[str]


NOTHING = Version(Page({}, {}))
# Lists whose items stand alone, so that adding one disputes nothing.
_GROWING = ("sources", "rules", "members")


def merge_pages(
    base: Version, ours: Version, theirs: Version, *, theirs_is_later: bool = True, keep_ours: bool = False
) -> Merged:
    fields: dict[str, Any] = {}
    conflicts = []
    for name in ours.page.fields | theirs.page.fields:
        if name in _GROWING and (joined := _joined(*(side.page.fields.get(name) for side in (base, ours, theirs)))):
            fields[name] = joined
            continue
        winner = _winner(name, base, ours, theirs, theirs if theirs_is_later else ours)
        if winner is None:
            conflicts.append(name)
        fields[name] = (winner or (ours if keep_ours else theirs)).page.fields.get(name)
    page, values = ours.page, gather(fields)
    for name in ours.page.texts | theirs.page.texts:
        page = _take(page, name, base.page, theirs.page, values.get(name))
    opening = _merged_remarks(base.page.opening, page.opening, theirs.page.opening, above=False)
    closing = _merged_remarks(base.page.closing, page.closing, theirs.page.closing, above=True)
    return Merged(replace(page, opening=opening, closing=closing), conflicts)


def merge_entries(base: LedgerEntry | None, later: LedgerEntry, earlier: LedgerEntry) -> LedgerEntry:
    """Each hash follows the value that `merge_pages` takes. Otherwise that value would pass for a person's edit."""
    old = asdict(base) if base else {}
    merged = _later_changes(old, asdict(later), asdict(earlier))
    hashes = _later_changes(base.fields if base else {}, later.fields, earlier.fields)
    for name in ("dismissed", "kept"):
        given = {getattr(later, name), getattr(earlier, name)} - {old.get(name), None}
        if len(given) > 1:
            merged[name] = "; ".join(sorted({part for reason in given for part in reason.split("; ")}))
        elif given:
            (merged[name],) = given
    merged["turns"] = tuple(sorted({*later.turns, *earlier.turns}))
    merged["fields"] = {name: digest for name, digest in hashes.items() if digest}
    return LedgerEntry(**merged)


def _changed_by_person(name: str, base: Version, side: Version) -> bool:
    if base.page.fields.get(name) == side.page.fields.get(name):
        return False
    # kb never changes an edited field, so whoever gave it the source's value back was a person too.
    taken_back = is_edited(base.page, name, base.extracted) and not _was_extracted_anew(name, base, side)
    return taken_back or is_edited(side.page, name, side.extracted)


def was_judged(name: str, base: Version, side: Version) -> bool:
    """Declining an update changes no value, only the hash, and is a person's act all the same."""
    declined = is_edited(side.page, name, side.extracted) and not is_edited(base.page, name, base.extracted)
    return declined or _changed_by_person(name, base, side)


def _was_extracted_anew(name: str, base: Version, side: Version) -> bool:
    return side.extracted.get(label(name)) != base.extracted.get(label(name))


def _later_changes(base: Mapping[str, Any], later: Mapping[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
    return {name: (earlier if later.get(name) == base.get(name) else later).get(name) for name in {**later, **earlier}}


def _joined(base: Any, ours: Any, theirs: Any) -> list[Any] | None:
    """Both sides' items, if each changed the list and one of them only added to it."""
    if not (base and ours and theirs) or base in (ours, theirs):
        return None
    for grown, other in ((theirs, ours), (ours, theirs)):
        if grown[: len(base)] == base:
            return [*other, *(item for item in grown[len(base) :] if item not in other)]
    return None


def _winner(name: str, base: Version, ours: Version, theirs: Version, later: Version) -> Version | None:
    if ours.page.fields.get(name) == theirs.page.fields.get(name):
        return ours
    changed = [side for side in (ours, theirs) if side.page.fields.get(name) != base.page.fields.get(name)]
    by_person = [side for side in (ours, theirs) if was_judged(name, base, side)]
    if by_person:
        return by_person[0] if len(by_person) == 1 else None
    return changed[0] if len(changed) == 1 else later


def _take(page: Page, name: str, base: Page, theirs: Page, value: Any) -> Page:
    """Gives the field its merged value, in the text of whichever side added comments to it."""
    order = list(theirs.texts)
    their_text, base_text = theirs.texts.get(name), base.texts.get(name)
    if their_text in (page.texts.get(name), base_text) or their_text is None or is_section(name):
        return page.with_value(name, value, order)
    our_comments = split_comments(page.texts.get(name, ""))[0]
    their_comments, assignment = split_comments(their_text)
    comments = _merged_remarks(split_comments(base_text or "")[0], our_comments, their_comments, above=False)
    if name in page.texts and _is_annotated(page, name, base):
        page = page.with_text(name, comments + split_comments(page.texts[name])[1], page.values[name])
    else:
        page = page.with_text(name, comments + assignment, theirs.values[name], order)
    return page.with_value(name, value, order)


def _is_annotated(page: Page, name: str, base: Page) -> bool:
    """Whether a comment was put beside the value since the base."""
    assignment = split_comments(page.texts[name])[1]
    return " #" in assignment and assignment != split_comments(base.texts.get(name, ""))[1]


def _merged_remarks(base: str, ours: str, theirs: str, *, above: bool) -> str:
    """Comments cannot conflict: where both sides wrote some, all stay."""
    if base in (ours, theirs):
        return ours if theirs == base else theirs
    known = {*base.splitlines(), *ours.splitlines()}
    added = "".join(f"{line}\n" for line in theirs.splitlines() if line.startswith("#") and line not in known)
    return added + ours if above else ours + added
