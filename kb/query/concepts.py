"""Lists the concepts, and finds the one that a person means."""

from kb.base.errors import KbError
from kb.records.ids import Known, NotFound, resolve
from kb.records.parsing import Record
from kb.store.snapshot import Snapshot


def concepts_of(snapshot: Snapshot) -> list[Record]:
    """The largest first."""
    concepts = (record for record in snapshot.records.values() if record.header.kind == "concept")
    return sorted(concepts, key=lambda one: (-len(one.header.members), one.header.title.casefold(), one.header.id))


def concept_named(snapshot: Snapshot, name: str) -> Record:
    """By its title, its id, a part of its title, or a tag."""
    headers, wanted = [concept.header for concept in concepts_of(snapshot)], name.strip().casefold()
    for matches in (
        [header for header in headers if wanted in (header.title.casefold(), header.id)],
        [header for header in headers if wanted and wanted in header.title.casefold()],
        [header for header in headers if wanted in header.tags],
    ):
        if len(matches) == 1:
            return snapshot.records[matches[0].id]
        if matches:
            raise KbError(f"{name!r} names {len(matches)} concepts. Say which:", *(header.id for header in matches))
    try:
        return snapshot.records[resolve(name, (Known(header.id) for header in headers), among="concept")]
    except NotFound as error:
        raise NotFound(error.message, *error.hints, "`kb concepts` lists them.") from error
