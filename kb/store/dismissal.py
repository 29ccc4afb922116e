"""Refuses records and changes for good."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial

from kb.base.redaction import redact_tokens
from kb.records import layout
from kb.records.parsing import write_yaml
from kb.records.types import NO_PLACE, LedgerEntry, Origin
from kb.store.changes import Change, headline, itemised
from kb.store.commits import Message, commit_to_knowledge, retrying
from kb.store.desk import desk_for, tidy, unless_in_use
from kb.store.judgement import is_as_extracted
from kb.store.objects import together
from kb.store.proposal import Proposal
from kb.store.selection import Selected, Selection, select
from kb.store.set_aside import set_aside
from kb.store.snapshot import File, Shelf, Snapshot, Unit
from kb.store.store import Store

NO_REASON = "no reason given"
_BY_A_PERSON = "person"


@dataclass
class Dismissal:
    changes: list[Change] = field(default_factory=list)
    # Reviewed records that had no pending change.
    taken_off: list[str] = field(default_factory=list)


def dismiss(store: Store, selection: Selection, reason: str) -> Dismissal:
    """A pending change is declined for good. A reviewed record with none is taken off the branch."""
    selected, reason = select(store, selection), redact_tokens(reason)
    reviewed = store.snapshot(store.tip)
    for record_id in [*selected.settled, *(change.id for change in selected.pending)]:
        reviewed.require_readable(record_id)
    dismissal = Dismissal(taken_off=[record_id for record_id in selected.settled if reviewed.unit(record_id).record])
    # Each step is tried again by itself. Selected anew, a record whose update was just declined would be taken off.
    for topic in store.topics:
        dismissal.changes += retrying(store, partial(_decline_among, store, topic, selected, reason))
    for record_id in dismissal.taken_off:
        retrying(store, partial(_take_off, store, record_id, reason))
    tidy(store)
    return dismissal


def _decline_among(store: Store, topic: str, selected: Selected, reason: str) -> list[Change]:
    proposal = Proposal(store, topic)
    if chosen := selected.among(proposal):
        # The proposal gets rebuilt, which would settle any other dispute on it without a word.
        proposal.require_agreement({conflict.subject for conflict in proposal.conflicts} - selected.named)
        _decline(store, proposal, chosen, reason)
    return chosen


def _decline(store: Store, proposal: Proposal, chosen: list[Change], reason: str) -> None:
    declined = []
    for change in chosen:
        pushed = proposal.with_remote.entries.get(change.id)
        # Somebody may have dismissed it on the remote while it was being edited here. Both reasons stay.
        theirs = pushed.dismissed if pushed and change.action == "new" else None
        if (
            change.action == "new"
            and change.id in change.proposed.records
            and not is_as_extracted(store.shelf, change.after)
        ):
            set_aside(store, change.id, change.after)
        declined.append((change, _declined(store.shelf, change, f"{theirs}; {reason}" if theirs else reason)))
    ids = [change.id for change in chosen]
    body = f"{reason}\n\n{itemised(chosen)}"
    message = Message("dismiss", headline("Dismiss", chosen), body, ids, proposal.code_commit)
    if store.by_pull_request:
        proposal.commit(together(change.after.changes_to(unit) for change, unit in declined), message)
        return
    on_knowledge = proposal.mark_changes | together(change.before.changes_to(unit) for change, unit in declined)
    if proposal.reviewed.changed(on_knowledge).files != proposal.reviewed.files:
        commit_to_knowledge(store, on_knowledge, message)
    retrying(store, partial(_withdraw, store, proposal.topic, ids))


def _withdraw(store: Store, topic: str, record_ids: list[str]) -> None:
    """A person's edit on the proposal leaves no trace in the ledger, so it has to be taken out here."""
    remaining = Proposal(store, topic)
    still_pending = [change for change in remaining.changes if change.id in record_ids]
    remaining.amend(together(change.after.changes_to(change.before) for change in still_pending))
    # With nothing left to take out, the dismissal is complete, and this only tidies.
    with nullcontext() if still_pending else unless_in_use(store, remaining.branch):
        remaining.save()


def _declined(shelf: Shelf, change: Change, reason: str) -> Unit:
    before, after = change.before, change.after
    if shelf.parsed(after.entry).error:
        return before
    if change.action == "removed":
        return Unit(before.record, _with_reasons(shelf, before.entry, kept=reason))
    if change.action in ("changed", "noted"):
        return Unit(_following_its_source(shelf, change), after.entry or before.entry)
    return Unit(None, _with_reasons(shelf, after.entry, dismissed=reason))


def _following_its_source(shelf: Shelf, change: Change) -> File | None:
    """The approved record. Where its source now lies is a fact and no opinion, so that much is taken over."""
    old, new = change.reviewed.entries.get(change.id), change.proposed.entries.get(change.id)
    approved, proposed = change.before.record, change.after.record
    if approved and proposed and old and new and old.source != new.source and change.id in change.proposed.records:
        sources = shelf.page(proposed).values.get("sources")
        return shelf.file(approved.path, shelf.page(approved).with_value("sources", sources).render())
    return approved


def _take_off(store: Store, record_id: str, reason: str) -> None:
    desk = desk_for(store, record_id)
    unit = desk.snapshot.unit(record_id)
    entry = _with_reasons(store.shelf, unit.entry or entry_for(desk.snapshot, record_id), dismissed=reason)
    message = Message("dismiss", f"Dismiss “{desk.snapshot.title(record_id)}”", reason, [record_id])
    desk.commit(unit.changes_to(Unit(None, entry)), message)


def entry_for(snapshot: Snapshot, record_id: str) -> File:
    """A record without an entry needs one now, or nothing would remember what was decided about it."""
    record, known = snapshot.records.get(record_id), snapshot.known_as(record_id)
    extracted = next((source for source in record.header.sources if source.blob), None) if record else None
    entry = LedgerEntry(
        id=record_id,
        kind=snapshot.kind(record_id) or "decision",
        title=snapshot.title(record_id),
        number=known.number,
        producer=layout.DECISIONS if extracted else _BY_A_PERSON,
        source=Origin(path=extracted.path, anchor=extracted.anchor) if extracted else Origin(path=NO_PLACE),
        fields={},
    )
    return snapshot.shelf.file(layout.Placer(snapshot.files).entry_path(record_id), write_yaml(entry))


def _with_reasons(shelf: Shelf, entry: File | None, **reasons: str | None) -> File | None:
    if entry is None:
        return None
    page = shelf.page(entry)
    for name, reason in reasons.items():
        page = page.with_value(name, reason)
    return shelf.file(entry.path, page.render())
