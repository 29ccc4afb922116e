"""The concepts as they stand, and what people have done to them."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from kb.records.fields import Fields, Hashes, hash_of, label
from kb.store.judgement import is_as_extracted
from kb.store.snapshot import Snapshot

TOPIC = "concepts"


@dataclass(frozen=True)
class Concept:
    id: str
    # None for a page that kb must not write: a person wrote it, or it or a member cannot be read.
    key: str | None
    # Those that still are records.
    members: tuple[str, ...]
    # The members as the page lists them, and as the ledger does.
    shown: tuple[str, ...]
    gathered: tuple[str, ...]
    fields: Fields
    hashes: Hashes
    # The title that kb gave it, whatever a person calls it.
    name: str
    is_judged: bool
    is_dismissed: bool

    @property
    def added(self) -> set[str]:
        return set(self.shown).difference(self.gathered)

    @property
    def removed(self) -> set[str]:
        return set(self.gathered).difference(self.shown)

    def is_edited(self, name: str) -> bool:
        return not self.was_written(name, self.fields.get(name))

    def was_written(self, name: str, value: object) -> bool:
        """Whether that is what kb last gave the field."""
        return hash_of(value) == self.hashes.get(label(name))


def concepts_in(snapshot: Snapshot, claims: Container[str]) -> Iterator[Concept]:
    for record_id, unit in sorted(snapshot.units.items()):
        if snapshot.kind(record_id) != "concept":
            continue
        record, entry = snapshot.records.get(record_id), snapshot.entries.get(record_id)
        gathered = entry.members if entry else ()
        shown = record.header.members if record else gathered
        is_readable = not any(one in snapshot.broken for one in (record_id, *shown))
        yield Concept(
            id=record_id,
            key=entry.source.anchor if entry and entry.producer == TOPIC and is_readable else None,
            members=tuple(member for member in dict.fromkeys(shown) if member in claims),
            gathered=gathered,
            shown=shown,
            hashes=entry.fields if entry else {},
            fields=snapshot.shelf.page(unit.record).values if record and unit.record else {},
            name=entry.title if entry else snapshot.title(record_id),
            is_judged=not (record and entry) or bool(entry and entry.kept) or not is_as_extracted(snapshot.shelf, unit),
            is_dismissed=unit.dismissed,
        )
