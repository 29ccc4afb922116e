"""Merges a commit into a snapshot, record by record and field by field. Moves no ref."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from kb.records import layout
from kb.records.fields import label
from kb.records.merge import NOTHING, merge_pages
from kb.records.parsing import write_yaml
from kb.store import history
from kb.store.judgement import shows_judgement, version_of
from kb.store.marks import is_later
from kb.store.objects import Changes
from kb.store.snapshot import File, Snapshot, Unit
from kb.store.store import Store

WHOLE_FILE = "the whole file"
_UNIT_KINDS = (layout.is_record, layout.is_entry)


class Conflict(NamedTuple):
    """Two people changed one field. `subject` is a record's id, or the path of another file."""

    subject: str
    field: str

    def __str__(self) -> str:
        return f"{self.field} of {self.subject}"


class Merge:
    """`ours` is what the commits `our_tips` hold together. Where two people disagree, the result has theirs."""

    def __init__(self, store: Store, ours: Snapshot, our_tips: Sequence[str], their_tip: str) -> None:
        self._store = store
        self._shelf = store.shelf
        self._our_tips = our_tips
        self._their_tip = their_tip
        self._fork = store.repository.git.ask("merge-base", their_tip, *our_tips)
        self._ours, self._theirs = ours, store.snapshot(their_tip)
        self._later: dict[str, bool] = {}
        self.conflicts: list[Conflict] = []
        self.result = self._merge()

    def _merge(self) -> Snapshot:
        ours, theirs = self._ours, self._theirs
        if self._fork == self._their_tip:
            return ours
        if list(self._our_tips) == [self._fork]:
            return theirs
        base, changes = self._store.snapshot(self._fork), Changes()
        for record_id in sorted(ours.units | theirs.units):
            our_unit, their_unit = ours.unit(record_id), theirs.unit(record_id)
            if our_unit != their_unit:
                base_unit = self._last_shared(base.unit(record_id), our_unit, their_unit)
                changes |= our_unit.changes_to(self._merge_unit(record_id, base_unit, our_unit, their_unit))
        for path in sorted(ours.other_files | theirs.other_files):
            blobs = [side.other_files.get(path) for side in (base, ours, theirs)]
            if (merged := self._merge_file(path, *blobs)) != blobs[1]:
                changes.setdefault(path, merged)
        return ours.changed(changes)

    def _last_shared(self, base: Unit, ours: Unit, theirs: Unit) -> Unit:
        """Their newest version that our side has held too. A squash or rebase leaves no ancestry to say so."""
        paths = sorted({file.path for unit in (base, ours, theirs) for file in unit if file})
        states = self._states(self._our_history, paths)
        for state in self._states(self._their_history, paths) if states else ():
            if state in states:
                files = [File(path, blob) for path, blob in zip(paths, state, strict=True) if blob]
                return Unit(*(next((f for f in files if kind(f.path)), None) for kind in _UNIT_KINDS))
        return base

    def _states(self, commits_at: dict[str, list[str]], paths: list[str]) -> list[tuple[str | None, ...]]:
        commits = sorted({commit for path in paths for commit in commits_at.get(path, ())}, key=self._age.__getitem__)
        return [tuple(self._store.objects.blob_at(commit, path) for path in paths) for commit in commits]

    @cached_property
    def _our_history(self) -> dict[str, list[str]]:
        return history.commits_by_path(self._store.repository.git, self._our_tips, [self._their_tip])

    @cached_property
    def _their_history(self) -> dict[str, list[str]]:
        return history.commits_by_path(self._store.repository.git, [self._their_tip], self._our_tips)

    @cached_property
    def _age(self) -> dict[str, int]:
        commits = self._store.repository.git.run("rev-list", "--topo-order", self._their_tip, *self._our_tips)
        return {commit: age for age, commit in enumerate(commits.split())}

    def _merge_unit(self, record_id: str, base: Unit, ours: Unit, theirs: Unit) -> Unit:
        if base in (ours, theirs):
            return ours if theirs == base else theirs
        if any(self._shelf.parsed(file).error for unit in (ours, theirs) for file in unit):
            self.conflicts.append(Conflict(record_id, WHOLE_FILE))
            return theirs
        later, earlier = (theirs, ours) if self._theirs_is_later(self._producer(theirs, ours)) else (ours, theirs)
        if ours.record and theirs.record:
            record = self._merge_record(record_id, base, ours, theirs, theirs_is_later=later is theirs)
            return Unit(record, self._merge_entry(base, later, earlier))
        if ours.dismissed and theirs.dismissed:
            return Unit(None, self._merge_entry(base, later, earlier))
        judged = [unit for unit in (ours, theirs) if unit.dismissed and not base.dismissed]
        judged += [unit for unit in (ours, theirs) if unit.record and shows_judgement(self._shelf, base, unit)]
        return judged[0] if judged else later

    def _merge_record(self, record_id: str, base: Unit, ours: Unit, theirs: Unit, *, theirs_is_later: bool) -> File:
        assert ours.record and theirs.record
        versions = [version_of(self._shelf, unit) for unit in (base, ours, theirs)]
        page, conflicts = merge_pages(*versions, theirs_is_later=theirs_is_later)
        self.conflicts += [Conflict(record_id, label(name)) for name in conflicts]
        we_kept_the_name = base.record and base.record.path == ours.record.path
        return self._shelf.file(theirs.record.path if we_kept_the_name else ours.record.path, page.render())

    def _merge_entry(self, base: Unit, later: Unit, earlier: Unit) -> File | None:
        """The later scan's entry, with the reasons that people gave on either side."""
        if base.entry in (later.entry, earlier.entry):
            return earlier.entry if later.entry == base.entry else later.entry
        newer, older = self._shelf.parsed(later.entry).entry, self._shelf.parsed(earlier.entry).entry
        if not (later.entry and newer and older):
            return later.entry or earlier.entry
        merged = replace(newer, dismissed=newer.dismissed or older.dismissed, kept=newer.kept or older.kept)
        return later.entry if merged == newer else self._shelf.file(later.entry.path, write_yaml(merged))

    def _merge_file(self, path: str, base: str | None, ours: str | None, theirs: str | None) -> str | None:
        if theirs in (base, ours):
            return ours
        if ours == base:
            return theirs
        if layout.is_mark(path):
            return theirs if self._theirs_is_later(layout.stem(path)) else ours
        if path != layout.SETTINGS or not (ours and theirs):
            self.conflicts.append(Conflict(path, WHOLE_FILE))
            return theirs
        sides = [version_of(self._shelf, Unit(File(path, blob) if blob else None)) for blob in (base, ours, theirs)]
        page, conflicts = merge_pages(*sides) if NOTHING not in sides[1:] else (None, [WHOLE_FILE])
        self.conflicts += [Conflict(path, name) for name in conflicts]
        return self._store.objects.write(page.render()) if page else theirs

    def _producer(self, *units: Unit) -> str:
        entries = (self._shelf.parsed(unit.entry).entry for unit in units)
        return next((entry.producer for entry in entries if entry), "")

    def _theirs_is_later(self, topic: str) -> bool:
        if topic not in self._later:
            self._later[topic] = not is_later(self._store, self._ours.mark(topic), self._theirs.mark(topic))
        return self._later[topic]
