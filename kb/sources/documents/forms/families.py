"""Sorts documents into families by where they lie and how they are named."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from kb.sources.documents.forms.form import Family
from kb.sources.documents.location import (
    A_TEMPLATE,
    is_decision_series,
    may_be_design,
    names_collection,
    names_decisions,
    names_design,
)
from kb.sources.documents.names import Name, name_of
from kb.sources.documents.paths import folder_of, is_front_page
from kb.sources.documents.reading import Reading
from kb.sources.documents.settling import records_among

_TEMPLATE_NAME = re.compile(r"(?i:templat)|(?<![^-_/])(?:N{3,}|X{3,})(?![^-_.])")
_TEMPLATE_FOLDER = re.compile(r"(?:^|/)[._]?templates?$", re.I)


class Member(NamedTuple):
    path: str
    # The folder in which it lies among its neighbours, and its path from there.
    shelf: str
    file_name: str
    name: Name


@dataclass
class Kin:
    """The documents of one family, the oldest first."""

    key: str
    family: Family
    members: list[Member]
    root: str
    is_log: bool = False
    # The main family of a folder that is named for such documents. A template is enough to give it a form.
    is_foremost: bool = False


def member_at(path: str) -> Member:
    """In `0007-refunds/README.md` or `0007-refunds/spec.md`, it is the folder that has the name."""
    folder, name = folder_of(path), name_of(path)
    has_own_folder = is_front_page(path) or (not name.is_serial and _is_serial(folder))
    shelf = folder_of(folder) if has_own_folder else folder
    return Member(path, shelf, path[len(shelf) :].lstrip("/"), name_of(f"{folder}.md") if has_own_folder else name)


@lru_cache(maxsize=4096)
def root_of(folder: str) -> str:
    """A family may be filed one or two folders down, by topic or by status."""
    parts = (folder_of(folder) if _is_serial(folder) else folder).split("/")
    near = range(len(parts), max(len(parts) - 3, 0), -1)
    return "/".join(parts[: next((end for end in near if names_collection(parts[end - 1])), len(parts))])


def is_named_as_template(path: str) -> bool:
    return _TEMPLATE_NAME.search(path) is not None


def serves(template: str, root: str) -> bool:
    """Whether a template lies in a folder above `root`, or in that folder's `templates/`."""
    folder = _TEMPLATE_FOLDER.sub("", folder_of(template))
    return not folder or f"{root}/".startswith(f"{folder}/")


def templates_among(readings: Mapping[str, Reading]) -> list[str]:
    return sorted(
        path
        for path, reading in readings.items()
        if reading.doubt.startswith(A_TEMPLATE) or (is_named_as_template(path) and not reading.entries)
    )


def families_in(root: str, readings: Mapping[str, Reading]) -> list[Kin]:
    records, templates = records_among(readings), set(templates_among(readings))
    logs = sorted(path for path, reading in records.items() if reading.entries[0].anchor)
    designs = (path for path in readings.keys() - records.keys() if _is_free_form_design(path))
    groups: dict[str, list[Member]] = defaultdict(list)
    for member in map(member_at, {*records, *designs} - {*logs, *templates}):
        groups[f"{member.name.series} {member.file_name.partition('/')[2].rpartition('.')[0]}"].append(member)
    found = []
    for label, group in sorted(groups.items()):
        for shelf, members in _by_count(group).items():
            members.sort(key=lambda one: (one.name.number or 0, str(one.name.date), one.path))
            key = f"{root}|{shelf} {label}".strip()
            found.append(Kin(key, _family(root, members, records), members, shelf or root))
    if names_collection(root.rpartition("/")[2]):
        # Beside numbered documents, the unnumbered ones are drafts and notes.
        found = [kin for kin in found if kin.members[-1].name.is_serial] or found
        if not found and templates:
            found.append(Kin(f"{root}|", _family(root, [], records), [], root))
        if found:
            max(found, key=lambda kin: len(kin.members)).is_foremost = True
    return found + [Kin(f"{root}|log {path}", "adr", [member_at(path)], root, is_log=True) for path in logs]


def _counts_apart(numbers: set[int], others: set[int]) -> bool:
    """Whether two folders each have a count of their own. One shared number is more often a slip."""
    shared = numbers & others
    return len(shared) >= 2 or 1 in shared


def numbers_by_shelf(members: Iterable[Member]) -> dict[str, set[int]]:
    numbers: dict[str, set[int]] = defaultdict(set)
    for member in members:
        if member.name.number:
            numbers[member.shelf].add(member.name.number)
    return numbers


def _by_count(group: list[Member]) -> dict[str, list[Member]]:
    seen: set[int] = set()
    for _, numbers in sorted(numbers_by_shelf(group).items()):
        if _counts_apart(numbers, seen) and 2 * len(numbers & seen) > len(numbers):
            shelves = defaultdict(list)
            for member in group:
                shelves[member.shelf].append(member)
            return dict(sorted(shelves.items()))
        seen |= numbers
    return {"": group}


def _family(root: str, members: list[Member], records: Mapping[str, Reading]) -> Family:
    series = [records[one.path].entries[0].series for one in members if one.path in records]
    if names_decisions(root.rpartition("/")[2]) or 2 * sum(map(is_decision_series, series)) > len(members):
        return "adr"
    return "rfc" if 2 * sum(map(bool, series)) > len(members) else "design"


def _is_free_form_design(path: str) -> bool:
    is_index = is_front_page(path) and names_collection(folder_of(path).rpartition("/")[2])
    return names_design(path) and not is_index and may_be_design(path)


@lru_cache(maxsize=4096)
def _is_serial(folder: str) -> bool:
    name = name_of(f"{folder}.md")
    return name.is_serial and bool(name.subject or name.series) and not names_decisions(name.subject)
