"""Merges two versions of a file field by field. A person's change beats kb's, and the later of two scans wins."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kb.records.fields import Hashes, is_edited, label
from kb.records.items import gather
from kb.records.page import Page, is_section, split_comments


@dataclass(frozen=True)
class Version:
    """A page, with the hashes of what kb extracted for it. Without them, all of it is a person's."""

    page: Page
    extracted: Hashes = field(default_factory=dict)


class Merged(NamedTuple):
    page: Page
    # Fields that two people changed. The page holds their value from `theirs`.
    conflicts: list[str]


NOTHING = Version(Page({}, {}))


def merge_pages(base: Version, ours: Version, theirs: Version, *, theirs_is_later: bool = True) -> Merged:
    fields, conflicts = {}, []
    for name in ours.page.fields | theirs.page.fields:
        winner = _winner(name, base, ours, theirs, theirs if theirs_is_later else ours)
        if winner is None:
            conflicts.append(name)
        fields[name] = (winner or theirs).page.fields.get(name)
    page, values = ours.page, gather(fields)
    for name in ours.page.texts | theirs.page.texts:
        page = _take(page, name, base.page, theirs.page, values.get(name))
    opening = _merged_remarks(base.page.opening, page.opening, theirs.page.opening, above=False)
    closing = _merged_remarks(base.page.closing, page.closing, theirs.page.closing, above=True)
    return Merged(replace(page, opening=opening, closing=closing), conflicts)


def _winner(name: str, base: Version, ours: Version, theirs: Version, later: Version) -> Version | None:
    if ours.page.fields.get(name) == theirs.page.fields.get(name):
        return ours
    changed = [side for side in (ours, theirs) if side.page.fields.get(name) != base.page.fields.get(name)]
    # Declining an update changes no value, only the hash, and is a person's act all the same.
    by_person = [
        side
        for side in (ours, theirs)
        if is_edited(side.page, name, side.extracted)
        and (side in changed or side.extracted.get(label(name)) != base.extracted.get(label(name)))
    ]
    if len(by_person) == 1:
        return by_person[0]
    if len(changed) == 1:
        return changed[0]
    return None if by_person else later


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
