"""Lists records, and looks one up."""

import datetime
from typing import Any, NamedTuple

import msgspec

from kb.base.audience import worded
from kb.base.errors import KbError
from kb.index.catalog import Catalog
from kb.index.filters import Filters
from kb.index.scope import PENDING, Scope
from kb.query.system.evidence import Locator, is_stale
from kb.query.system.graph import System
from kb.records.fields import edited_fields, label
from kb.records.ids import NotFound, resolve
from kb.records.summary import Summary
from kb.records.types import LedgerEntry
from kb.records.vocabulary import NODE_KINDS
from kb.store.desk import known_in
from kb.store.judgement import version_of
from kb.store.store import Store


class Shown(NamedTuple):
    summary: Summary
    body: str
    # The file as it is stored.
    text: bytes
    edited: list[str]
    catalog: Catalog

    def as_json(self) -> dict[str, Any]:
        details = {"body": self.body, "edited": self.edited, "problems": self.catalog.problems}
        return {**msgspec.to_builtins(self.summary), **details}


def list_records(catalog: Catalog, filters: Filters) -> list[Summary]:
    """Oldest first, as a log reads. The graph's records are listed only when asked for by kind, or as stale."""
    wants_nodes = set(filters.kind) & set(NODE_KINDS) if filters.kind else filters.stale
    summaries = filters.apply([*catalog.summaries.values(), *(list_nodes(catalog) if wants_nodes else ())])
    return sorted(summaries, key=lambda one: (one.day or datetime.date.max, [s.path for s in one.sources], one.id))


def list_nodes(catalog: Catalog) -> list[Summary]:
    """A node is stale when none of its evidence is left."""
    summaries = catalog.node_summaries
    if summaries:
        locator = Locator(System(catalog))
        for summary in summaries:
            evidence = locator.locate(catalog.snapshot.nodes[summary.id].evidence)
            if is_stale(evidence):
                summary.stale, summary.stale_reason = True, f"{evidence[0].path} no longer shows it"
    return summaries


def list_dismissed(catalog: Catalog) -> list[LedgerEntry]:
    snapshot = catalog.snapshot
    return [entry for record_id, entry in snapshot.entries.items() if snapshot.unit(record_id).dismissed]


def show_record(store: Store, name: str, scope: Scope) -> Shown:
    catalog = Catalog(store, scope)
    snapshot = catalog.snapshot
    try:
        record_id = resolve(name, known_in([snapshot], dismissed=False))
    except NotFound as error:
        raise _explain_absence(store, name, scope) or error from None
    if node := snapshot.nodes.get(record_id):
        way = worded(f"`kb graph {node.name}`", for_agent=f"graph_query with service_id {node.name}")
        raise KbError(f"{record_id} is part of the graph.", f"{way} shows it.")
    if record_id not in snapshot.records:
        snapshot.require_readable(record_id)
    unit = snapshot.unit(record_id)
    assert unit.record
    version = version_of(store.shelf, unit)
    edited = [label(field) for field in edited_fields(version.page, version.extracted)] if version.extracted else []
    body, text = snapshot.records[record_id].body, store.shelf.read(unit.record.blob)
    return Shown(catalog.summaries_of([record_id])[record_id], body, text, edited, catalog)


def _explain_absence(store: Store, name: str, scope: Scope) -> KbError | None:
    snapshot = Catalog(store, scope if scope.at else PENDING).snapshot
    try:
        record_id = resolve(name, [*known_in([snapshot], dismissed=False), *known_in([snapshot], dismissed=True)])
    except NotFound:
        return None
    if not snapshot.unit(record_id).dismissed:
        hint = worded(f"`kb show --pending {name}` shows it.", for_agent="Set include_pending to see it.")
        return KbError(f"{record_id} has not been reviewed yet.", hint)
    reason = entry.dismissed if (entry := snapshot.entries.get(record_id)) else None
    because = f": {reason}" if reason else ""
    hint = worded(f"`kb restore {name}` brings it back.", for_agent="Only a person can bring it back.")
    return KbError(f"{record_id} was dismissed{because}.", hint)
