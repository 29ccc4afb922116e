"""The current decisions that govern a piece of code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from kb.base.errors import Unreadable
from kb.base.progress import Progress, silently
from kb.index.catalog import Catalog
from kb.index.file_notes import FileNotes
from kb.query.governance.ground import Ground
from kb.query.governance.jurisdiction import Jurisdiction
from kb.query.governance.nearness import bearing_on
from kb.query.governance.places import Code, Place
from kb.records.fields import WHY
from kb.records.file_note import FileNote
from kb.records.page import BODY
from kb.records.summary import Summary
from kb.records.types import Problem
from kb.sources.code.grammars import language_of
from kb.sources.ownership import is_foreign


class Replaced(Struct):
    id: str
    title: str
    number: str | None


class Governing(Summary, kw_only=True):
    decision: str
    why: str
    applies: list[Ground]
    # The whole line of its predecessors, the latest first.
    replaced: list[Replaced]


class Answer(NamedTuple):
    results: list[Governing]
    left_out: int
    paths: list[str]
    # What `kb enrich` has noted about those paths.
    files: dict[str, FileNote]
    problems: list[Problem]
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return {
            "results": self.results,
            "more": self.left_out > 0,
            "paths": self.paths,
            "files": [{"path": path, **asdict(note)} for path, note in self.files.items()],
            "problems": self.problems,
            "notes": self.notes,
        }


class Governed(NamedTuple):
    # By the decision's id, the most specific first.
    grounds: dict[str, list[Ground]]
    paths: list[str]
    problems: list[Problem]
    notes: list[str]


def why(
    catalog: Catalog,
    target: str,
    folder: Path,
    progress: Progress = silently,
    count: int | None = None,
    *,
    unverified: bool = False,
) -> Answer:
    """`target` is a symbol, or a path as seen from `folder`, with or without a line."""
    grounds, paths, problems, notes = governed(catalog, target, folder, progress, unverified=unverified)
    summaries = catalog.summaries_of(list(grounds)[: count or None])
    results = [_with_reasons(catalog, summary, grounds[record_id]) for record_id, summary in summaries.items()]
    file_notes = FileNotes(catalog.store)
    files = file_notes.recall(paths, catalog.code) if file_notes.exist else {}
    problems, notes = [*catalog.problems, *problems], [*catalog.notes, *notes]
    return Answer(results, len(grounds) - len(results), paths, files, problems, notes)


def governed(catalog: Catalog, target: str, folder: Path, progress: Progress, *, unverified: bool) -> Governed:
    """As much of `why` as needs no record's text."""
    code, jurisdiction = Code(catalog, folder, progress), Jurisdiction(catalog, unverified=unverified)
    places, unread = code.places(target), list[Problem]()
    names = (name.casefold() for one in catalog.headers.values() for name in (one.id, one.number or ""))
    if target.casefold() in names:
        code.notes.append(f"`kb show {target}` shows the decision of that name.")
    for place in places:
        jurisdiction.add_path(place.path)
        if place.path.endswith("/"):
            unread += _add_folder(jurisdiction, code, place.path)
            continue
        try:
            _add_comments(jurisdiction, place, code.text_of(place.path))
        except Unreadable as error:
            unread.append(_not_read(place.path, error))
    paths = list(dict.fromkeys(place.path for place in places))
    return Governed(jurisdiction.ranked(), paths, [*jurisdiction.problems, *unread], [*code.notes, *jurisdiction.notes])


def governing(catalog: Catalog, files: Mapping[str, str | None]) -> dict[str, list[str]]:
    """The ids of the decided and current decisions, most specific first, each with the paths that it governs.

    `files` gives each path's text, or None where that is unknown.
    """
    jurisdiction = Jurisdiction(catalog)
    for path, text in files.items():
        jurisdiction.add_path(path)
        for citation in jurisdiction.citations_in(path, text or ""):
            jurisdiction.add_citation(path, citation)
    return {
        record_id: sorted({ground.path for ground in grounds})
        for record_id, grounds in jurisdiction.ranked().items()
        if catalog.headers[record_id].status != "proposed"
    }


def _add_comments(jurisdiction: Jurisdiction, place: Place, text: str) -> None:
    citations = list(jurisdiction.citations_in(place.path, text))
    for citation in bearing_on(place.lines, citations, place.path, text) if place.lines else citations:
        jurisdiction.add_citation(place.path, citation)


def _add_folder(jurisdiction: Jurisdiction, code: Code, folder: str) -> list[Problem]:
    """Gives the code whose comments could not be read."""
    unread = []
    for path in code.files_in(folder):
        jurisdiction.add_path(path, as_part_of=folder)
        if is_foreign(path):
            continue
        try:
            _add_comments(jurisdiction, Place(path), code.text_of(path))
        except Unreadable as error:
            # A folder's pictures and archives have no comments to lose.
            if language_of(path):
                unread.append(_not_read(path, error))
    return unread


def _not_read(path: str, error: Unreadable) -> Problem:
    return Problem(path, None, f"its comments were not read: {error.message}")


def _with_reasons(catalog: Catalog, summary: Summary, grounds: list[Ground]) -> Governing:
    passages = catalog.passages(summary.id)
    return Governing(
        **asdict(summary),
        decision=passages.get(BODY) or "",
        why=passages.get(WHY) or "",
        applies=grounds,
        replaced=_predecessors(catalog, summary),
    )


def _predecessors(catalog: Catalog, summary: Summary) -> list[Replaced]:
    line = [summary]
    for successor in line:
        earlier = filter(None, map(catalog.headers.get, successor.supersedes))
        line += [one for one in earlier if successor.id in one.replaced_by and all(one.id != seen.id for seen in line)]
    return [Replaced(one.id, one.title, one.number) for one in line[1:]]
