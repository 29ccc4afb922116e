"""Merges a commit into a snapshot, record by record and field by field. Moves no ref."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kb.base.errors import Unreadable
from kb.records import layout
from kb.records.fields import differing_fields, is_edited, label
from kb.records.merge import NOTHING, Version, merge_entries, merge_pages
from kb.records.page import Page
from kb.records.parsing import write_yaml
from kb.records.types import FORMAT, Settings
from kb.store.conflicts import DISMISSAL, WHOLE_FILE, Chooser, Conflict, Side, undecided
from kb.store.judgement import is_as_extracted, shows_judgement, version_of
from kb.store.marks import is_later
from kb.store.merge_base import SharedPast
from kb.store.objects import Changes
from kb.store.snapshot import File, Snapshot, Unit
from kb.store.store import Store


class Parties(NamedTuple):
    """What to call the two sides, and how to settle what they dispute."""

    ours: str = "ours"
    theirs: str = "theirs"
    choose: Chooser = undecided
    # Whether it is the commit being merged in that the user knows as "mine".
    theirs_is_mine: bool = False


_NAMELESS = Parties()


class Merge:
    """`ours` is what the commits `our_tips` hold together. Where a dispute is left open, the result has theirs."""

    def __init__(
        self, store: Store, ours: Snapshot, our_tips: Sequence[str], their_tip: str, parties: Parties = _NAMELESS
    ) -> None:
        self._store = store
        self._shelf = store.shelf
        self._parties = parties
        self._ours, self._theirs = ours, store.snapshot(their_tip)
        self._later: dict[str, bool] = {}
        self.conflicts: list[Conflict] = []
        self.settled: list[Conflict] = []
        # Changes from a source that gave way to a person's. That is news where somebody had approved them.
        self.overruled: list[str] = []
        forks = store.forks(their_tip, *our_tips)
        if forks == [their_tip]:
            self.base, self.result = self._theirs, ours
        elif forks == list(our_tips) and len(forks) == 1:
            self.base, self.result = ours, self._theirs
        else:
            self.base = _common_ground(store, forks)
            self.result = self._merge(SharedPast(store, our_tips, their_tip, forks))

    def _merge(self, past: SharedPast) -> Snapshot:
        base, ours, theirs = self.base, self._ours, self._theirs
        replacements: list[tuple[Unit, Unit]] = []
        for record_id in sorted(ours.units | theirs.units):
            our_unit, their_unit = ours.unit(record_id), theirs.unit(record_id)
            if our_unit != their_unit:
                base_unit = past.last_shared(record_id, base.unit(record_id), our_unit, their_unit)
                replacements.append((our_unit, self._merge_unit(record_id, base_unit, our_unit, their_unit)))
        for path in sorted(ours.other_files | theirs.other_files):
            blobs = [side.other_files.get(path) for side in (base, ours, theirs)]
            if blobs[1] != blobs[2]:
                replacements.append((_alone(path, blobs[1]), _alone(path, self._merge_file(path, *blobs))))
        return ours.changed(_placed(replacements))

    def _merge_unit(self, record_id: str, base: Unit, ours: Unit, theirs: Unit) -> Unit:
        if base in (ours, theirs):
            return ours if theirs == base else theirs
        if any(self._shelf.parsed(file).error for unit in (ours, theirs) for file in unit):
            texts = ("".join(self._text(file.blob) for file in unit if file) or None for unit in (ours, theirs))
            self._dispute(record_id, WHOLE_FILE, *texts)
            return ours if self._keeps_ours(record_id) else theirs
        later, earlier = (theirs, ours) if self._theirs_is_later(self._producer(theirs, ours)) else (ours, theirs)
        if ours.record and theirs.record:
            record = self._merge_record(record_id, base, ours, theirs, theirs_is_later=later is theirs)
            return Unit(record, self._merge_entry(base, later, earlier))
        if ours.record or theirs.record:
            return self._keep_or_drop(record_id, base, ours, theirs, later)
        if ours.dismissed and theirs.dismissed:
            return Unit(None, self._merge_entry(base, later, earlier))
        return next((unit for unit in (ours, theirs) if self._was_dismissed(base, unit)), later)

    def _keep_or_drop(self, record_id: str, base: Unit, ours: Unit, theirs: Unit, later: Unit) -> Unit:
        """One side has the record, and the other has not."""
        present, gone = (ours, theirs) if ours.record else (theirs, ours)
        # No scan removes a record that has a person's work in it.
        deleted = gone.absent and base.record is not None and not is_as_extracted(self._shelf, base)
        refused = deleted or self._was_dismissed(base, gone)
        wanted = shows_judgement(self._shelf, base, present)
        if refused and wanted:
            self._dispute(record_id, DISMISSAL, *(self._stance(base, unit) for unit in (ours, theirs)))
            return ours if self._keeps_ours(record_id) else theirs
        if refused:
            self._overrule(record_id, present, "was approved", "dismissed it")
            return gone
        if wanted and gone.absent:
            self._overrule(record_id, gone, "was removed", "edited or kept it")
        return present if wanted else later

    def _was_dismissed(self, base: Unit, unit: Unit) -> bool:
        """Since the base. A new reason is one more person's dismissal."""
        old, new = (
            entry and entry.dismissed for entry in (self._shelf.parsed(one.entry).entry for one in (base, unit))
        )
        return unit.dismissed and (not base.dismissed or new != old)

    def _merge_record(self, record_id: str, base: Unit, ours: Unit, theirs: Unit, *, theirs_is_later: bool) -> File:
        assert ours.record and theirs.record
        versions = [version_of(self._shelf, unit) for unit in (base, ours, theirs)]
        page = self._merge_fields(record_id, versions, theirs_is_later=theirs_is_later)
        for unit, side in zip((ours, theirs), versions[1:], strict=True) if base.record else ():
            for name in set(differing_fields(versions[0].page, side.page)) & set(differing_fields(side.page, page)):
                other = versions[2 if unit is ours else 1]
                if is_edited(other.page, name, other.extracted) and not is_edited(side.page, name, side.extracted):
                    self._overrule(record_id, unit, f"took its source's new {label(name)}", "chose another value")
        we_kept_the_name = base.record and base.record.path == ours.record.path
        return self._shelf.file(theirs.record.path if we_kept_the_name else ours.record.path, page.render())

    def _merge_fields(self, subject: str, versions: list[Version], *, theirs_is_later: bool = True) -> Page:
        page, disputed = merge_pages(*versions, theirs_is_later=theirs_is_later, keep_ours=self._keeps_ours(subject))
        for name in disputed:
            self._dispute(subject, label(name), *(side.page.fields.get(name) for side in versions[1:]))
        return page

    def _merge_entry(self, base: Unit, later: Unit, earlier: Unit) -> File | None:
        if base.entry in (later.entry, earlier.entry):
            return earlier.entry if later.entry == base.entry else later.entry
        old, newer, older = (self._shelf.parsed(unit.entry).entry for unit in (base, later, earlier))
        if not (later.entry and newer and older):
            return later.entry or earlier.entry
        merged = merge_entries(old, newer, older)
        return later.entry if merged == newer else self._shelf.file(later.entry.path, write_yaml(merged))

    def _merge_file(self, path: str, base: str | None, ours: str | None, theirs: str | None) -> str | None:
        if theirs in (base, ours):
            return ours
        if ours == base:
            return theirs
        if layout.is_mark(path):
            return theirs if self._theirs_is_later(layout.stem(path)) else ours
        if path == layout.SETTINGS:
            # Two clones that each started the branch began with the same defaults.
            base = base or self._store.objects.write(write_yaml(Settings(format=FORMAT)))
            sides = [version_of(self._shelf, _alone(path, blob)) for blob in (base, ours, theirs)]
            if NOTHING not in sides[1:]:
                return self._store.objects.write(self._merge_fields(path, sides).render())
        self._dispute(path, WHOLE_FILE, *(blob and self._text(blob) for blob in (ours, theirs)))
        return ours if self._keeps_ours(path) else theirs

    def _keeps_ours(self, subject: str) -> bool:
        return self._parties.choose(subject) == ("theirs" if self._parties.theirs_is_mine else "mine")

    def _dispute(self, subject: str, field: str, our_value: Any, their_value: Any) -> None:
        parties = self._parties
        ours, theirs = Side(parties.ours, our_value), Side(parties.theirs, their_value)
        sides = (theirs, ours) if parties.theirs_is_mine else (ours, theirs)
        conflict = Conflict(subject, self._title(subject), field, *sides, kept=parties.choose(subject))
        (self.settled if conflict.kept else self.conflicts).append(conflict)

    def _overrule(self, record_id: str, loser: Unit, what: str, instead: str) -> None:
        names = [self._parties.ours, self._parties.theirs]
        lost, won = names if loser == self._ours.unit(record_id) else reversed(names)
        self.overruled.append(f"{record_id} {what} on {lost}, but on {won} a person {instead}. That stands.")

    def _title(self, subject: str) -> str:
        return (self._ours if self._ours.can_read(subject) else self._theirs).title(subject)

    def _stance(self, base: Unit, unit: Unit) -> dict[str, Any]:
        """What one side did to a record that the other dismissed."""
        entry = self._shelf.parsed(unit.entry).entry
        if unit.record is None:
            return {"dismissed": (entry and entry.dismissed) or "its file was deleted"}
        before, after = version_of(self._shelf, base).page, version_of(self._shelf, unit)
        edited = (name for name in differing_fields(before, after.page) if is_edited(after.page, name, after.extracted))
        if edits := {label(name): after.page.fields.get(name) for name in edited}:
            return {"edited": edits}
        return {"kept": (entry and entry.kept) or "it was restored or annotated"}

    def _text(self, blob: str) -> str:
        try:
            return self._shelf.read(blob).decode("utf-8", "replace")
        except Unreadable as error:
            return f"(blob {blob[:12]}: {error.message})"

    def _producer(self, *units: Unit) -> str:
        entries = (self._shelf.parsed(unit.entry).entry for unit in units)
        return next((entry.producer for entry in entries if entry), "")

    def _theirs_is_later(self, topic: str) -> bool:
        if topic not in self._later:
            self._later[topic] = not is_later(self._store, self._ours.mark(topic), self._theirs.mark(topic))
        return self._later[topic]


def _alone(path: str, blob: str | None) -> Unit:
    return Unit(File(path, blob) if blob else None)


def _placed(replacements: list[tuple[Unit, Unit]]) -> Changes:
    """Records are matched by id, so two may want one path. Then the newcomer gets another name, and neither is lost."""
    changes, arriving = Changes(), []
    for old, new in replacements:
        held = {file.path for file in old if file}
        changes |= {path: blob for path, blob in old.changes_to(new).items() if path in held}
        arriving += [file for file in new if file and file.path not in held]
    for path, blob in arriving:
        changes[path if changes.get(path) in (None, blob) else layout.beside(path, blob)] = blob
    return changes


def _common_ground(store: Store, forks: list[str]) -> Snapshot:
    """Branches that took from each other have several forks, and both hold what these hold together."""
    ground = store.snapshot(forks[0] if forks else None)
    for count, fork in enumerate(forks[1:], 1):
        merge = Merge(store, ground, forks[:count], fork)
        ground = merge.result
        # Each side may have settled such a dispute in its own way, so neither value can count as the old one.
        for subject in {conflict.subject for conflict in merge.conflicts}:
            reverted = ground.unit(subject).changes_to(merge.base.unit(subject))
            ground = ground.changed(reverted or {subject: merge.base.files.get(subject)})
    return ground
