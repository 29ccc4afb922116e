"""Proposes pages that kb works out itself, such as gaps and concepts, and keeps people's judgement of them."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass

from kb.pipeline.passes import changes_for, without_pending_removals
from kb.records.fields import ORDER, Fields, field_of, hashes_of, is_edited, label
from kb.records.ids import make_id
from kb.records.layout import Placer
from kb.records.page import write_record
from kb.records.parsing import write_yaml
from kb.records.types import NO_PLACE, LedgerEntry, Origin
from kb.records.vocabulary import PageKind
from kb.store.judgement import is_as_extracted, shows_judgement
from kb.store.objects import Changes
from kb.store.proposal import Proposal
from kb.store.snapshot import Snapshot, Unit


@dataclass(frozen=True)
class Derived:
    # What it is about. It stays the same from run to run and from clone to clone, however the page is worded.
    key: str
    kind: PageKind
    # All but `id` and `kind`, in their order. A section's name is its heading, as in "## Why".
    fields: Fields
    confidence: float | None = None
    # The members that the page shows, with people's changes. Those in `fields` are kb's own.
    members: tuple[str, ...] | None = None
    # Fields that an existing page keeps as they are.
    settled: tuple[str, ...] = ()
    # For a page whose topic is named after it, so that its id is needed first.
    id: str | None = None


def keyed_entries(snapshot: Snapshot, topic: str) -> dict[str, LedgerEntry]:
    """By key, dismissed ones too."""
    return {entry.source.anchor: entry for entry in snapshot.entries.values() if entry.producer == topic}


def derive(proposal: Proposal, wanted: Iterable[Derived], was_sought: Callable[[LedgerEntry], bool]) -> Changes:
    """What makes the proposal hold `wanted`. An earlier page that `was_sought`, and is not among them, is removed."""
    state = without_pending_removals(proposal)
    entries, placer, taken = keyed_entries(state, proposal.topic), Placer(state.files), set(state.units)
    units: dict[str, Unit] = {}
    for derived in wanted:
        entry = entries.get(derived.key)
        record_id = entry.id if entry else derived.id or _id_for(derived, proposal.topic, state, taken)
        taken.add(record_id)
        units[record_id] = _unit_for(record_id, derived, proposal, state, placer)
    for entry in entries.values():
        if entry.id not in units and was_sought(entry):
            unit = state.unit(entry.id)
            stays = unit.dismissed or entry.kept or entry.id in state.broken or not is_as_extracted(state.shelf, unit)
            units[entry.id] = unit if stays else Unit()
    return changes_for(proposal, units)


def _id_for(derived: Derived, topic: str, state: Snapshot, taken: Container[str]) -> str:
    """A page whose entry is broken or lost keeps its id, and so is not proposed a second time."""
    title, origin = derived.fields["title"], f"{topic} {derived.key}"
    plain = make_id(title, origin)
    return plain if plain in state.units and plain not in state.entries else make_id(title, origin, taken)


def _unit_for(record_id: str, derived: Derived, proposal: Proposal, state: Snapshot, placer: Placer) -> Unit:
    shelf, unit, old = state.shelf, state.unit(record_id), state.entries.get(record_id)
    fields: Fields = {"id": record_id, "kind": derived.kind} | {
        name: one for name, one in derived.fields.items() if one
    }
    entry = LedgerEntry(
        id=record_id,
        kind=derived.kind,
        title=fields["title"],
        producer=proposal.topic,
        source=Origin(
            path=next((source["path"] for source in fields.get("sources", ())), NO_PLACE), anchor=derived.key
        ),
        fields=hashes_of(fields),
        turns=old.turns if old else (),
        same_as=old.same_as if old else (),
        members=tuple(fields.get("members", ())),
        confidence=derived.confidence,
    )
    if old:
        settled = set(map(label, derived.settled))
        hashes = {name: (old if name in settled else entry).fields.get(name) for name in entry.fields | old.fields}
        entry.fields = {name: digest for name, digest in hashes.items() if digest}
    if unit.absent:
        record = shelf.file(placer.record_path(record_id, derived.kind), write_record(fields))
        return Unit(record, shelf.file(placer.entry_path(record_id), write_yaml(entry)))
    if not (old and unit.record and unit.entry) or record_id in state.broken or old.fields == entry.fields:
        return unit
    reviewed, reviewed_entry = proposal.reviewed.unit(record_id), proposal.reviewed.entries.get(record_id)
    if reviewed_entry and reviewed_entry.fields == entry.fields and not shows_judgement(shelf, reviewed, unit):
        return reviewed
    page = shelf.page(unit.record)
    for key in old.fields | entry.fields:
        if old.fields.get(key) != entry.fields.get(key) and not is_edited(page, name := field_of(key), old.fields):
            page = page.with_value(name, fields.get(name), [*ORDER, *fields])
    if derived.members is not None:
        page = page.with_value("members", list(derived.members) or None, ORDER)
    return Unit(shelf.file(unit.record.path, page.render()), shelf.file(unit.entry.path, write_yaml(entry)))
