"""Lifts dismissals."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from kb.base.errors import KbError
from kb.pipeline.chats.restoring import propose_again
from kb.pipeline.scan import scan
from kb.records import layout
from kb.records.fields import deleted_items
from kb.records.ids import NotFound, resolve
from kb.records.parsing import write_yaml
from kb.records.types import LedgerEntry
from kb.store.authoring import Written, bring_back
from kb.store.commits import Message
from kb.store.desk import Desk, desk_for, everywhere, known_in
from kb.store.judgement import version_of
from kb.store.proposal import Proposal
from kb.store.set_aside import files_set_aside, forget_set_aside
from kb.store.snapshot import Snapshot, Unit
from kb.store.store import Store

# By the topic that made a record, how to propose it again at once.
_WAYS_BACK: dict[str, Callable[[Store, LedgerEntry], Written]] = {
    layout.DECISIONS: lambda store, entry: _scan_again(store, entry.id),
    layout.GRAPH: lambda store, entry: _scan_again(store, entry.id),
    layout.CHATS: propose_again,
}


def restore(store: Store, names: Sequence[str]) -> list[Written]:
    """A record that was once reviewed comes back as it stood. Any other is proposed again from its source."""
    record_ids = dict.fromkeys(_dismissed(store, name) for name in names)
    return [_restore(store, record_id) for record_id in record_ids]


def _restore(store: Store, record_id: str) -> Written:
    desk = desk_for(store, record_id)
    unit = desk.snapshot.unit(record_id)
    if unit.entry and (deleted := _deleted_items(desk.snapshot, record_id)):
        # An edge that the ledger no longer knows is new to the next scan.
        entry = desk.snapshot.entries[record_id]
        forgetful = replace(
            entry, fields={name: digest for name, digest in entry.fields.items() if name not in deleted}
        )
        message = Message("restore", f"Restore the edges of “{entry.title}”", "\n".join(deleted), [record_id])
        desk.commit({unit.entry.path: store.objects.write(write_yaml(forgetful))}, message)
        return _scan_again(store, record_id)
    if restored := bring_back(store, record_id):
        return restored
    return _restore_unreviewed(store, record_id)


def _restore_unreviewed(store: Store, record_id: str) -> Written:
    entries = (snapshot.entries.get(record_id) for snapshot in everywhere(store))
    entry = next(filter(None, entries), None)
    if entry and (edited := files_set_aside(store, record_id)):
        desk = Desk(store, Proposal(store, entry.producer))
        message = Message("restore", f"Restore “{entry.title}”", records=[record_id])
        desk.commit(desk.snapshot.unit(record_id).changes_to(Unit()) | edited, message)
        forget_set_aside(store, record_id)
        return Written(record_id, next(filter(layout.is_page, edited)), desk.branch, pending=True)
    if entry is None:
        return _scan_again(store, record_id)
    return _WAYS_BACK.get(entry.producer, _forget)(store, entry)


def _forget(store: Store, entry: LedgerEntry) -> Written:
    """Only the command that made it can make it again, which it does once the ledger has forgotten."""
    desk = desk_for(store, entry.id)
    message = Message("restore", f"Lift the dismissal of “{entry.title}”", records=[entry.id])
    desk.commit(desk.snapshot.unit(entry.id).changes_to(Unit()), message)
    return Written(entry.id, None, desk.branch, desk.pending)


def _dismissed(store: Store, name: str) -> str:
    snapshots = everywhere(store)
    thinned = [snapshots[0].known_as(key) for key in snapshots[0].nodes if _deleted_items(snapshots[0], key)]
    try:
        return resolve(name, {*known_in(snapshots, dismissed=True), *thinned}, among="dismissed record")
    except NotFound as error:
        raise NotFound(error.message, *error.hints, "`kb list --dismissed` shows them.") from error


def _deleted_items(snapshot: Snapshot, record_id: str) -> list[str]:
    if record_id not in snapshot.nodes:
        return []
    version = version_of(snapshot.shelf, snapshot.unit(record_id))
    return deleted_items(version.page, version.extracted)


def _scan_again(store: Store, record_id: str) -> Written:
    result = scan(store, restore={record_id})
    for proposal in result.proposals.values():
        unit = proposal.proposed.unit(record_id)
        if (file := unit.record) and unit != proposal.reviewed.unit(record_id):
            return Written(record_id, file.path, proposal.branch, pending=True)
    raise KbError(f"{record_id} stays dismissed: {result.held or 'its source is gone, excluded or unreadable'}.")
