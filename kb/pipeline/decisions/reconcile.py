"""Compares what the sources say now with the ledger, and works out what to propose."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from kb.base.progress import Progress
from kb.pipeline.decisions.extraction import Extraction
from kb.pipeline.decisions.identity import place_of, recognise, sketch_of
from kb.pipeline.passes import changes_for, without_pending_removals
from kb.records.fields import ORDER, Fields, field_of, hashes_of, is_edited
from kb.records.ids import make_id, origin_digest
from kb.records.layout import Placer
from kb.records.likeness import SIMILAR, likeness
from kb.records.page import Page, write_record
from kb.records.parsing import without_blanks, write_yaml
from kb.records.types import LedgerEntry, Origin, Problem
from kb.sources.documents import FoundDecision, Place
from kb.sources.stated import stated_fields
from kb.store.judgement import is_as_extracted, shows_judgement
from kb.store.proposal import Proposal
from kb.store.snapshot import Unit


class Reconciliation:
    """`changes` turns the proposal into what the extraction calls for. `restore` names dismissals to lift."""

    def __init__(self, proposal: Proposal, found: Extraction, restore: Collection[str], progress: Progress) -> None:
        self.warnings: list[Problem] = []
        self.dismissed: list[Problem] = []
        self._topic, self._reviewed, self._shelf = proposal.topic, proposal.reviewed, proposal.reviewed.shelf
        self._found, self._restore = found, restore
        self._state = without_pending_removals(proposal)
        self._placer = Placer(self._state.files)
        entries = {key: entry for key, entry in self._state.entries.items() if entry.producer == self._topic}
        unreadable = {problem.file for problem in found.unreadable}
        self._frozen = {key for key, entry in entries.items() if entry.source.path in unreadable}
        entries = {key: entry for key, entry in entries.items() if key not in self._frozen}
        # Reviewed entries choose first, so that what happens to be pending cannot shield a source from its dismissal.
        ids = recognise(found.decisions, {key: entries[key] for key in entries.keys() & self._reviewed.entries.keys()})
        rest = [decision for decision in found.decisions if decision.place not in ids]
        ids |= recognise(rest, {key: entries[key] for key in entries.keys() - self._reviewed.entries.keys()})
        self._ids = self._identify(ids)

        wanted = {
            record_id: self._unit_for(record_id, decision, entries.get(record_id))
            for decision in progress(found.decisions, "Writing records")
            if (record_id := self._ids[decision.place])
        }
        wanted |= {key: self._once_source_is_gone(entry) for key, entry in entries.items() if key not in wanted}
        self.changes = changes_for(proposal, wanted)

    def _identify(self, ids: dict[Place, str]) -> dict[Place, str]:
        """Adds an id for each new decision. One whose ledger entry is broken or lost keeps the id that it had."""
        state, taken = self._state, set(self._state.units)
        orphans = [record_id for record_id in state.units if record_id not in state.entries]
        by_digest = {record_id.rpartition("-")[2]: record_id for record_id in orphans}
        by_place: dict[Place, str] = {}
        for record_id in filter(state.records.__contains__, orphans):
            extracted = (source for source in state.records[record_id].header.sources if source.blob)
            by_place |= {Place(source.path, source.anchor): record_id for source in extracted}
        unknown = (found for found in self._found.decisions if found.place not in ids)
        for found in sorted(unknown, key=lambda found: found.place):
            origin = f"{found.place.path}#{found.place.anchor}"
            known = by_place.get(found.place) or by_digest.get(origin_digest(origin))
            ids[found.place] = known or make_id(found.title, origin, taken)
            taken.add(ids[found.place])
        return ids

    def _unit_for(self, record_id: str, found: FoundDecision, entry: LedgerEntry | None) -> Unit:
        unit = self._state.unit(record_id)
        if record_id in self._state.broken or (entry is None and not unit.absent):
            return unit
        fields = self._fields(record_id, found)
        if entry is None or (unit.dismissed and record_id in self._restore):
            record = self._shelf.file(self._placer.record_path(record_id), write_record(fields))
            return self._with_entry(Unit(record, unit.entry), self._entry(record_id, found, fields))
        if unit.dismissed:
            return self._while_dismissed(unit, entry, found)
        hashes = hashes_of(fields)
        if _says_the_same(entry, found.place, hashes):
            return unit
        reviewed, reviewed_entry = self._reviewed.unit(record_id), self._reviewed.entries.get(record_id)
        went_back = reviewed_entry and _says_the_same(reviewed_entry, found.place, hashes)
        if went_back and not shows_judgement(self._shelf, reviewed, unit):
            return reviewed
        return self._updated(unit, entry, self._entry(record_id, found, fields), fields)

    def _while_dismissed(self, unit: Unit, entry: LedgerEntry, found: FoundDecision) -> Unit:
        """The entry follows its source. One that was written anew is noted too, so that the reviewer hears of it."""
        self.dismissed.append(Problem(found.place.path, None, f"{entry.id} was dismissed"))
        rewritten = found.title != entry.title and likeness(sketch_of(found), entry.sketch) < SIMILAR
        if rewritten or place_of(entry) != found.place:
            return self._with_entry(unit, replace(entry, **_clues(found)))
        return unit

    def _updated(self, unit: Unit, old: LedgerEntry, new: LedgerEntry, fields: Fields) -> Unit:
        assert unit.record
        page = self._shelf.page(unit.record)
        for name in (name for name in old.fields | new.fields if old.fields.get(name) != new.fields.get(name)):
            field = field_of(name)
            if field == "sources":
                page = _with_source(page, old.source, fields["sources"][0])
            elif not is_edited(page, field, old.fields):
                page = page.with_value(field, fields.get(field), ORDER)
            elif is_edited(page, field, new.fields):
                message = f"the source changed `{name}`, but a person chose its value in {old.id}; the edit stands"
                self.warnings.append(Problem(new.source.path, None, message))
        record = self._shelf.file(unit.record.path, page.render())
        return self._with_entry(Unit(record, unit.entry), replace(new, turns=old.turns, same_as=old.same_as))

    def _once_source_is_gone(self, entry: LedgerEntry) -> Unit:
        unit = self._state.unit(entry.id)
        if unit.dismissed or entry.kept or entry.id in self._state.broken or not is_as_extracted(self._shelf, unit):
            return unit
        return Unit()

    def _fields(self, record_id: str, found: FoundDecision) -> Fields:
        replaced = {self._ids[place] for place in found.supersedes if place in self._ids}
        if self._frozen and (record := self._state.records.get(record_id)):
            # The unreadable side may be the one that stated it.
            replaced |= self._frozen.intersection(record.header.supersedes)
        source = {"path": found.place.path, "anchor": found.place.anchor, "blob": self._found.files[found.place.path]}
        return stated_fields(
            found, {"id": record_id, "supersedes": sorted(replaced), "sources": [without_blanks(source)]}
        )

    def _entry(self, record_id: str, found: FoundDecision, fields: Fields) -> LedgerEntry:
        return LedgerEntry(
            id=record_id, kind="decision", producer=self._topic, fields=hashes_of(fields), **_clues(found)
        )

    def _with_entry(self, unit: Unit, entry: LedgerEntry) -> Unit:
        path = unit.entry.path if unit.entry else self._placer.entry_path(entry.id)
        return Unit(unit.record, self._shelf.file(path, write_yaml(entry)))


def _clues(found: FoundDecision) -> dict[str, Any]:
    """What the ledger keeps in order to know a source again."""
    origin = Origin(path=found.place.path, anchor=found.place.anchor)
    return {"title": found.title, "number": found.number, "source": origin, "sketch": sketch_of(found)}


def _says_the_same(entry: LedgerEntry, place: Place, hashes: dict[str, str]) -> bool:
    """A new blob is no news by itself: a fixed typo must cause no diff."""
    return place_of(entry) == place and entry.fields | {"sources": ""} == hashes | {"sources": ""}


def _with_source(page: Page, old: Origin, new: dict[str, str]) -> Page:
    """Updates kb's own item of `sources`, and leaves whatever a person added to it or beside it."""
    sources = []
    for item in page.values.get("sources") or ():
        is_ours = (item["path"], item.get("anchor") or "") == (old.path, old.anchor)
        added = {key: value for key, value in item.items() if key not in ("path", "anchor", "blob")}
        sources.append(new | added if is_ours else item)
    return page.with_value("sources", sources or None, ORDER)
