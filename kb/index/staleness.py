"""Finds the records whose source is gone, or now says something else."""

from collections.abc import Mapping
from functools import cache, partial

from kb.base.errors import Unreadable
from kb.base.limits import MAX_DOCUMENT_BYTES
from kb.index.readings import Readings
from kb.records import layout
from kb.records.fields import hash_of, label
from kb.records.types import SPEC, LedgerEntry, Source
from kb.sources import documents
from kb.sources.stated import OWN_FIELDS, stated_fields
from kb.store.objects import Files
from kb.store.snapshot import Snapshot
from kb.store.store import Store


def stale_reasons(store: Store, snapshot: Snapshot, code: Files) -> dict[str, str]:
    """By id. Only a document whose blob differs is read again, and one that cannot be read counts as unknown."""
    reasons, suspects = {}, {}
    for record_id, record in snapshot.records.items():
        entry = snapshot.entries.get(record_id)
        for source in record.header.sources:
            # A transcript is on one person's machine, for a while. Its quote stands without it.
            if source.is_file and source.path not in code:
                reasons[record_id] = f"{source.path} is gone"
            elif source.is_file and has_lost_its_quote(store, source, code):
                reasons[record_id] = f"{source.path} no longer holds its quote"
            elif (
                entry
                and entry.producer == layout.DECISIONS
                and source.is_file
                and entry.source.path == source.path
                and _may_differ(source.path, source.blob, code)
            ):
                suspects[record_id] = entry
    if suspects:
        reasons = _changed(Readings(store, code), code, suspects) | reasons
    return reasons


def lost_by_their_specs(store: Store, snapshot: Snapshot, knowledge: Snapshot) -> dict[str, str]:
    """The same for records that came from a spec. `knowledge` has the specs."""
    reasons = {}
    for record_id, record in snapshot.records.items():
        for source in (source for source in record.header.sources if source.path.startswith(SPEC)):
            spec_id = source.path.removeprefix(SPEC)
            if (file := knowledge.unit(spec_id).record) is None:
                reasons[record_id] = f"the spec {spec_id} is gone"
            elif has_lost_its_quote(store, Source(path=file.path, quote=source.quote), knowledge.files):
                reasons[record_id] = f"the spec {spec_id} no longer holds its quote"
    return reasons


def has_lost_its_quote(store: Store, source: Source, code: Files) -> bool:
    """`code` must have the source's file."""
    if not source.quote or code[source.path] == source.blob or not documents.is_document(source.path):
        return False
    from kb.sources.documents.designs import holds_quote

    try:
        return not holds_quote(source.path, store.objects.read(code[source.path], MAX_DOCUMENT_BYTES), source.quote)
    except Unreadable:
        # Unknown is not stale. The scan reports such a file.
        return False


def _may_differ(path: str, blob: str | None, code: Files) -> bool:
    return code[path] != blob or any(sidecar in code for sidecar in documents.sidecars(path))


def _changed(readings: Readings, code: Files, suspects: Mapping[str, LedgerEntry]) -> dict[str, str]:
    attempts = readings.read({entry.source.path for entry in suspects.values()})

    @cache
    def on_shelf(shelf: str) -> dict[str, documents.Reading]:
        paths = [path for path in code if documents.is_document(path) and documents.shelf(path) == shelf]
        return {path: attempt.reading for path, attempt in readings.read(paths).items() if attempt.reading}

    stated = {
        path: {
            found.place.anchor: found
            for found in documents.stated_alone(path, attempt.reading, partial(on_shelf, documents.shelf(path)))
        }
        for path, attempt in attempts.items()
        if attempt.reading
    }
    reasons = {}
    for record_id, entry in suspects.items():
        path = entry.source.path
        if path not in stated:
            continue
        if (found := stated[path].get(entry.source.anchor)) is None:
            reasons[record_id] = f"{path} no longer holds it"
        elif names := _differences(found, entry):
            reasons[record_id] = f"{path} has changed: {', '.join(names)}"
    return reasons


def _differences(found: documents.FoundDecision, entry: LedgerEntry) -> list[str]:
    fields = stated_fields(found, {})
    compared = [*OWN_FIELDS, "date"] if found.date else OWN_FIELDS
    return [label(name) for name in compared if hash_of(fields.get(name)) != entry.fields.get(label(name))]
