"""How the knowledge differs between two moments, in decisions, nodes and edges."""

import datetime
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct, field

from kb.base.errors import KbError
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.history.fields import FieldChange, field_changes
from kb.query.history.rules import rules_in_words
from kb.query.system.graph import System
from kb.records import layout
from kb.records.graph import Edge
from kb.records.types import Problem
from kb.store.moments import Unreviewed, commit_at, time_of
from kb.store.proposal import proposals
from kb.store.snapshot import Snapshot
from kb.store.store import Store

Change = Literal["added", "changed", "superseded", "removed", "dismissed"]


class Side(Struct):
    # None before the knowledge began.
    commit: str | None
    date: datetime.datetime | None
    reviewed: bool = True


class DecisionChange(Struct, kw_only=True):
    id: str
    # Facts, concepts and specs are listed too.
    kind: str
    title: str
    number: str | None
    status: str
    change: Change
    fields: list[FieldChange]
    # Only those that are new in this span.
    superseded_by: list[str]
    rules_added: list[str]
    rules_removed: list[str]
    reason: str | None


class NodeChange(Struct, kw_only=True):
    id: str
    name: str
    kind: str
    change: Change
    fields: list[FieldChange]
    reason: str | None


class EdgeChange(Struct, kw_only=True):
    source: str = field(name="from")
    to: str
    kind: str
    change: Change
    topics: tuple[str, ...]
    fields: list[FieldChange]


class Diff(NamedTuple):
    before: Side
    after: Side
    decisions: list[DecisionChange]
    nodes: list[NodeChange]
    edges: list[EdgeChange]
    problems: list[Problem]


def diff(store: Store, first: str | None = None, second: str | None = None, *, pending: bool = False) -> Diff:
    """From `first` to `second`, to what is proposed, or to now. With nothing given, the latest change."""
    store.require_tip()
    if pending and second:
        raise KbError("--pending takes the place of B, so give one or the other.")
    after, new = _proposed(store) if pending else _at(store, second) if second else _of(store, store.reviewed)
    before, old = _at(store, first) if first else _of(store, store.reviewed if pending else _before_latest(store))
    was, now = Catalog(store, REVIEWED, old), Catalog(store, REVIEWED, new)
    # A file that cannot be read has not gone, and nothing else can be said of it.
    unknown = {
        key
        for snapshot in (old, new)
        for key in snapshot.broken
        if snapshot.unit(key).record and not snapshot.can_read(key)
    }
    problems = [
        Problem(f"{side.commit[:12]}:{one.file}", one.line, one.message) if side.commit and side is before else one
        for side, snapshot in ((before, old), (after, new))
        for one in snapshot.problems
    ]
    decisions, nodes = list(_decisions(was, now, unknown)), list(_nodes(old, new, unknown))
    return Diff(before, after, decisions, nodes, list(_edges(was, now, unknown)), problems)


def _of(store: Store, commit: str | None, *, reviewed: bool = True) -> tuple[Side, Snapshot]:
    return Side(commit, time_of(store, commit) if commit else None, reviewed), store.snapshot(commit)


def _at(store: Store, when: str) -> tuple[Side, Snapshot]:
    try:
        return _of(store, commit_at(store, when))
    except Unreviewed as error:
        return _of(store, error.commit, reviewed=False)


def _proposed(store: Store) -> tuple[Side, Snapshot]:
    changes = (change for proposal in proposals(store) for change in proposal.changes)
    files = {path: blob for change in changes for path, blob in change.files.items()}
    return Side(None, None, reviewed=False), store.snapshot(store.tip).changed(files)


def _before_latest(store: Store) -> str | None:
    latest = store.reviewed and store.repository.git.run(
        "rev-list", "-1", "--first-parent", store.reviewed, "--", *layout.RECORD_PATHSPECS
    )
    return store.repository.commit_of(f"{latest}^") if latest else None


def _decisions(was: Catalog, now: Catalog, unknown: set[str]) -> Iterator[DecisionChange]:
    for record_id, header in (was.headers | now.headers).items():
        old, new = was.headers.get(record_id), now.headers.get(record_id)
        successors = [key for key in (new.replaced_by if new else ()) if not (old and key in old.replaced_by)]
        fields = _fields(was.snapshot, now.snapshot, record_id)
        if old and new and old.current != new.current and not successors and old.status == new.status:
            fields.append(FieldChange("current", old.current, new.current))
        if record_id in unknown or (old and new and not fields and not successors):
            continue
        old_rules, new_rules = (rules_in_words(one) if one else [] for one in (old, new))
        yield DecisionChange(
            id=record_id,
            kind=header.kind,
            title=header.title,
            number=header.number,
            status=header.status,
            change="superseded" if old and successors else _change(was.snapshot, now.snapshot, record_id),
            fields=fields,
            superseded_by=successors,
            rules_added=[rule for rule in new_rules if rule not in old_rules],
            rules_removed=[rule for rule in old_rules if rule not in new_rules],
            reason=_reason(now.snapshot, record_id),
        )


def _nodes(old: Snapshot, new: Snapshot, unknown: set[str]) -> Iterator[NodeChange]:
    for key, node in sorted((old.nodes | new.nodes).items()):
        fields = [one for one in _fields(old, new, key) if not one.name.startswith("edges")]
        if key not in unknown and (fields or (key in old.nodes) != (key in new.nodes)):
            change, reason = _change(old, new, key), _reason(new, key)
            yield NodeChange(id=key, name=node.name, kind=node.kind, change=change, fields=fields, reason=reason)


def _edges(was: Catalog, now: Catalog, unknown: set[str]) -> Iterator[EdgeChange]:
    """As `kb graph` shows them, so an edge goes when its target is dismissed."""
    old, new = (
        {
            (link.source.name, str(link.edge.kind), link.target.name): link.edge
            for link in System(catalog).links
            if link.source.id not in unknown
        }
        for catalog in (was, now)
    )
    for key, edge in sorted((old | new).items()):
        fields = _edge_fields(old[key], edge) if key in old else []
        if fields or (key in old) != (key in new):
            change: Change = "changed" if fields else "added" if key in new else "removed"
            yield EdgeChange(source=key[0], kind=key[1], to=key[2], change=change, topics=edge.topics, fields=fields)


def _edge_fields(old: Edge, new: Edge) -> list[FieldChange]:
    values = ((name, list(getattr(old, name)), list(getattr(new, name))) for name in ("topics", "through"))
    return [FieldChange(name, before, after) for name, before, after in values if before != after]


def _fields(old: Snapshot, new: Snapshot, record_id: str) -> list[FieldChange]:
    before, after = old.unit(record_id).record, new.unit(record_id).record
    if before and after and before != after and old.can_read(record_id) and new.can_read(record_id):
        return field_changes(old.shelf.page(before), new.shelf.page(after))
    return []


def _change(old: Snapshot, new: Snapshot, record_id: str) -> Change:
    if new.can_read(record_id):
        return "changed" if old.can_read(record_id) else "added"
    return "dismissed" if new.unit(record_id).dismissed else "removed"


def _reason(snapshot: Snapshot, record_id: str) -> str | None:
    return entry.dismissed if (entry := snapshot.entries.get(record_id)) else None
