"""Checks every file of the knowledge, of the proposals and of the uncommitted edits in .knowledge/."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from kb.base.errors import KbError, Unreadable
from kb.base.limits import MAX_RECORD_BYTES, read_up_to
from kb.base.patterns import compile_patterns
from kb.records import layout
from kb.records.parsing import NotKnowledge, parse_settings, parse_yaml
from kb.records.rules import faults_in
from kb.records.types import Mark, Problem, Settings
from kb.store import worktree
from kb.store.objects import Changes
from kb.store.proposal import proposals
from kb.store.snapshot import File, Snapshot
from kb.store.store import BrokenSettings, Store


@dataclass
class Validation:
    records: int = 0
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def validate(store: Store, revision: str | None = None) -> Validation:
    """`store` must be dry, since uncommitted files are read into it."""
    return validate_snapshots([_revision(store, revision)] if revision else _current(store))


def validate_snapshots(snapshots: list[Snapshot]) -> Validation:
    known = {record_id for snapshot in snapshots for record_id in snapshot.units}
    problems = (problem for one in snapshots for problem in (*one.problems, *other_problems(one), *_rule_faults(one)))
    warnings = (warning for snapshot in snapshots for warning in _warnings(snapshot, known))
    records = {record_id for snapshot in snapshots for record_id, unit in snapshot.units.items() if unit.record}
    return Validation(len(records), list(dict.fromkeys(problems)), list(dict.fromkeys(warnings)))


def misspelt_settings(snapshot: Snapshot) -> Iterator[Problem]:
    """Unknown keys are kept, but one that is nearly a known key was probably meant to have an effect."""
    page = snapshot.shelf.page(File(layout.SETTINGS, snapshot.files[layout.SETTINGS]))
    for key in sorted(page.values.keys() - set(Settings.__struct_fields__)):
        for meant in difflib.get_close_matches(key, Settings.__struct_fields__, n=1, cutoff=0.7):
            yield Problem(layout.SETTINGS, page.lines[key], f"`{key}` has no effect. Did you mean `{meant}`?")


def _revision(store: Store, revision: str) -> Snapshot:
    if commit := store.repository.commit_of(revision):
        return store.snapshot(commit)
    raise KbError(f"{revision!r} is not a commit.")


def _current(store: Store) -> list[Snapshot]:
    """Uncommitted files stand in for the ones that they will replace, so that a repair can be checked first."""
    branch = store.names.branch
    try:
        tip, pending = store.require_tip(), proposals(store)
    except BrokenSettings:
        tip, pending = store.repository.ahead(store.local(branch), store.remote(branch)) or "", []
    checkout = worktree.find(store.repository)
    edits = _uncommitted(store, checkout) if checkout else {}
    reviewed = store.snapshot(tip).changed(edits)
    return [reviewed, *(proposal.proposed.changed(edits) for proposal in pending)]


def _uncommitted(store: Store, checkout: worktree.Worktree) -> Changes:
    edits: Changes = dict.fromkeys(checkout.uncommitted())
    for path in edits:
        if (file := checkout.folder / path).is_file() and not file.is_symlink():
            edits[path] = store.objects.write(read_up_to(file, MAX_RECORD_BYTES))
    return edits


def other_problems(snapshot: Snapshot) -> Iterator[Problem]:
    if layout.SETTINGS not in snapshot.files:
        yield Problem(layout.SETTINGS, None, "the file is missing, and without it the branch is not kb's")
    for path, blob in snapshot.other_files.items():
        try:
            if path == layout.SETTINGS:
                settings = parse_settings(snapshot.shelf.read(blob))
                compile_patterns([*settings.include, *settings.exclude])
            elif layout.is_mark(path):
                parse_yaml(snapshot.shelf.read(blob), Mark)
        except Unreadable as error:
            yield Problem(path, error.line, error.message)
        except NotKnowledge:
            yield Problem(path, 1, "`format` is missing")


def _rule_faults(snapshot: Snapshot) -> Iterator[Problem]:
    for record_id, record in snapshot.records.items():
        if record.header.rules and (file := snapshot.unit(record_id).record):
            page = snapshot.shelf.page(file)
            for rule in page.values["rules"]:
                for fault in faults_in(rule, record.header.applies_to):
                    yield Problem(file.path, page.lines["rules"], fault)


def _warnings(snapshot: Snapshot, known: set[str]) -> Iterator[Problem]:
    if not any(problem.file == layout.SETTINGS for problem in other_problems(snapshot)):
        yield from misspelt_settings(snapshot)
    paths = {record_id: unit.record.path for record_id, unit in snapshot.units.items() if unit.record}
    supersedes = {record_id: record.header.supersedes for record_id, record in snapshot.records.items()}
    for record_id, replaced in supersedes.items():
        for missing in sorted(set(replaced) - known):
            yield Problem(paths[record_id], None, f"it supersedes {missing}, and no record has that id")
    try:
        TopologicalSorter(supersedes).prepare()
    except CycleError as error:
        circle = error.args[1]
        yield Problem(paths[circle[0]], None, f"these supersede each other in a circle: {', '.join(circle)}")
