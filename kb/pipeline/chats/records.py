"""Writes what a chat showed as a record and its ledger entry, or as a further source of one that exists."""

import re
from typing import Any

import msgspec

from kb.base.text import clipped
from kb.pipeline.chats.findings import AGREED_LETTERS, Candidate, source_of
from kb.query.resolver import Resolver
from kb.records import layout
from kb.records.fields import ORDER, hashes_of, record_fields
from kb.records.page import write_record
from kb.records.parsing import without_blanks, write_yaml
from kb.records.types import LedgerEntry, Origin
from kb.sources.chats.syntax import artifacts_in
from kb.store.dismissal import entry_for
from kb.store.snapshot import Shelf, Snapshot, Unit

_MOST_LINKS = 5


def new_unit(
    record_id: str, found: Candidate, chat_path: str, shelf: Shelf, placer: layout.Placer, resolver: Resolver
) -> Unit:
    artifacts = artifacts_in("\n\n".join([found.quote, found.offer, found.title, found.statement, found.solution]))
    links = resolver.resolve(artifacts)
    header = {
        "id": record_id,
        "kind": found.kind,
        "title": found.title,
        "status": "accepted" if found.kind == "decision" else None,
        "date": found.date,
        "scope": "industry" if found.kind == "business-rule" else "technical",
        "grounding": "stated",
        "tags": [artifact.text for artifact in artifacts if artifact.kind == "ticket"][:_MOST_LINKS],
        "applies_to": list(dict.fromkeys(_pattern_for(link.path) for link in links))[:_MOST_LINKS],
        "symbols": [f"{link.path}:{link.symbol}" for link in links if link.symbol][:_MOST_LINKS],
        "sources": _sources(found, chat_path),
    }
    fields = record_fields(header, found.statement or found.quote, found.why, found.rejected, found.solution)
    entry = LedgerEntry(
        id=record_id,
        kind=found.kind,
        title=found.title,
        producer=layout.CHATS,
        source=Origin(path=chat_path, quote=found.quote, date=found.date),
        fields=hashes_of(fields),
        turns=(found.turn,) if found.turn else (),
        confidence=round(found.confidence, 2) if found.basis == "model" else None,
    )
    record = shelf.file(placer.record_path(record_id, found.kind), write_record(fields))
    return Unit(record, shelf.file(placer.entry_path(record_id), write_yaml(entry)))


def with_source(shelf: Shelf, unit: Unit, found: Candidate, chat_path: str) -> Unit:
    assert unit.record
    page = shelf.page(unit.record)
    page = page.with_value("sources", [*(page.values.get("sources") or ()), *_sources(found, chat_path)], ORDER)
    return Unit(shelf.file(unit.record.path, page.render()), unit.entry)


def with_turn(snapshot: Snapshot, record_id: str, unit: Unit, turn: str) -> Unit:
    """The ledger then knows the turn, whatever a reviewer makes of the record."""
    entry = unit.entry or entry_for(snapshot, record_id)
    page = snapshot.shelf.page(entry)
    turns = sorted({*(page.values.get("turns") or ()), turn})
    page = page.with_value("turns", turns, LedgerEntry.__struct_fields__)
    return Unit(unit.record, snapshot.shelf.file(entry.path, page.render()))


def _sources(found: Candidate, chat_path: str) -> list[dict[str, Any]]:
    quotes = [(found.quote, found.agreed), (found.offer, clipped(found.quote, AGREED_LETTERS))]
    sources = (source_of(chat_path, quote, found.date, agreed) for quote, agreed in quotes if quote)
    return [without_blanks(msgspec.structs.asdict(source)) for source in sources]


def _pattern_for(path: str) -> str:
    escaped = re.sub(r"[\\*?\[\]]|^[!#]", r"\\\g<0>", path)
    return escaped if "/" in path else f"/{escaped}"
