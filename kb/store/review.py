"""Approves and dismisses what is proposed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kb.base.errors import KbError
from kb.base.text import counted
from kb.records import layout
from kb.records.types import Problem
from kb.store.changes import Change, headline, itemised
from kb.store.commits import Message, commit_to_knowledge
from kb.store.desk import desk_for, tidy
from kb.store.objects import Changes
from kb.store.proposal import Proposal, proposals
from kb.store.selection import Selected, Selection, select
from kb.store.snapshot import File, Shelf, Snapshot, Unit
from kb.store.store import Store

NO_REASON = "no reason given"


@dataclass
class Outcome:
    changes: list[Change] = field(default_factory=list)
    # Named records that had no pending change: already approved, or, for a dismissal, taken off the branch.
    settled: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def approve(store: Store, selection: Selection, seen: Mapping[str, Unit] | None = None) -> Outcome:
    """`seen` is what the reviewer was shown, which must still be what is pending."""
    if store.by_pull_request:
        raise KbError(
            "This team reviews in pull requests, so merging one is the approval.",
            f"Push the proposal and open a pull request into `{store.names.branch}`: {push_command(store)}",
        )
    selected = _select(store, selection, seen)
    outcome = Outcome(settled=selected.settled)
    for change in selected.pending:
        if change.id in selected.named:
            change.proposed.require_readable(change.id)
    for topic in store.topics:
        proposal, chosen = _chosen_in(store, topic, selected)
        outcome.problems += [problem for change in chosen for problem in proposal.proposed.broken.get(change.id, ())]
        chosen = [change for change in chosen if change.id not in proposal.proposed.broken]
        if chosen or (selection.is_everything and not proposal.changes and not proposal.is_empty):
            _approve(store, proposal, chosen, selection)
            outcome.changes += chosen
    tidy(store)
    return outcome


def dismiss(store: Store, selection: Selection, reason: str, seen: Mapping[str, Unit] | None = None) -> Outcome:
    """A pending change is declined for good. A reviewed record with none is taken off the branch."""
    selected = _select(store, selection, seen)
    reviewed = store.snapshot(store.tip)
    for change in selected.pending:
        reviewed.require_readable(change.id)
    for record_id in selected.settled:
        reviewed.require_readable(record_id)
    outcome = Outcome(settled=[record_id for record_id in selected.settled if reviewed.unit(record_id).record])
    for topic in store.topics:
        proposal, chosen = _chosen_in(store, topic, selected)
        if chosen:
            _decline(store, proposal, chosen, reason)
            outcome.changes += chosen
    if outcome.settled:
        _take_off(store, outcome.settled, reason)
    tidy(store)
    return outcome


def push_command(store: Store) -> str:
    base = [] if store.remote(store.names.branch) else [store.names.branch]
    branches = [branch for branch in map(store.names.proposal, store.topics) if store.local(branch)]
    return " ".join(["git push", store.names.remote or "REMOTE", *base, *branches])


def with_reasons(shelf: Shelf, entry: File | None, **reasons: str | None) -> File | None:
    if entry is None:
        return None
    page = shelf.page(entry)
    for name, reason in reasons.items():
        page = page.with_value(name, reason)
    return shelf.file(entry.path, page.render())


def _select(store: Store, selection: Selection, seen: Mapping[str, Unit] | None) -> Selected:
    selected = select(selection, store.snapshot(store.require_tip()), proposals(store))
    if seen and seen != {change.id: change.after for change in selected.pending}:
        raise KbError(f"{', '.join(seen)} changed while you were reading it.", "Skip it, and run `kb review` again.")
    return selected


def _chosen_in(store: Store, topic: str, selected: Selected) -> tuple[Proposal, list[Change]]:
    """The proposal is made anew, because settling another topic may have moved the knowledge."""
    proposal = Proposal(store, topic)
    wanted = {change.id for change in selected.pending if change.topic == topic}
    chosen = [change for change in proposal.changes if change.id in wanted]
    if chosen:
        proposal.require_agreement(settled=selected.named)
    return proposal, chosen


def _approve(store: Store, proposal: Proposal, chosen: list[Change], selection: Selection) -> None:
    files = dict(proposal.other_changes) if selection.is_everything else _mark_of(proposal)
    for change in chosen:
        files |= change.files
    # Once all of it is approved, its authors' commits belong in the knowledge's history.
    whole = proposal.reviewed.changed(files).files == proposal.proposed.files
    authored = filter(None, [proposal.peoples_work if whole else None])
    ids = [change.id for change in chosen]
    message = Message("approve", headline("Approve", chosen), itemised(chosen), ids, proposal.code_commit)
    commit_to_knowledge(store, files, message, *authored)


def _decline(store: Store, proposal: Proposal, chosen: list[Change], reason: str) -> None:
    on_knowledge, on_proposal = _mark_of(proposal), Changes()
    for change in chosen:
        unit = _declined(store.shelf, change, reason)
        on_knowledge |= change.before.changes_to(unit)
        on_proposal |= change.after.changes_to(unit)
    ids = [change.id for change in chosen]
    body = f"{reason}\n\n{itemised(chosen)}"
    message = Message("dismiss", headline("Dismiss", chosen), body, ids, proposal.code_commit)
    if store.by_pull_request:
        proposal.commit(on_proposal, message)
        return
    if proposal.reviewed.changed(on_knowledge).files != proposal.reviewed.files:
        commit_to_knowledge(store, on_knowledge, message)
    # A person's edit on the proposal leaves no trace in the ledger, so it has to be taken out here.
    remaining = Proposal(store, proposal.topic)
    for change in chosen:
        remaining.amend(remaining.proposed.unit(change.id).changes_to(remaining.reviewed.unit(change.id)))
    remaining.save()


def _declined(shelf: Shelf, change: Change, reason: str) -> Unit:
    before, after = change.before, change.after
    if shelf.parsed(after.entry).error:
        return before
    if change.action == "removed":
        return Unit(before.record, with_reasons(shelf, before.entry, kept=reason))
    if change.action in ("changed", "noted"):
        return Unit(_following_its_source(shelf, change), after.entry or before.entry)
    return Unit(None, with_reasons(shelf, after.entry, dismissed=reason))


def _following_its_source(shelf: Shelf, change: Change) -> File | None:
    """The approved record. Where its source now lies is a fact and no opinion, so that much is taken over."""
    old, new = change.reviewed.entries.get(change.id), change.proposed.entries.get(change.id)
    approved, proposed = change.before.record, change.after.record
    if approved and proposed and old and new and old.source != new.source and change.id in change.proposed.records:
        sources = shelf.page(proposed).values.get("sources")
        return shelf.file(approved.path, shelf.page(approved).with_value("sources", sources).render())
    return approved


def _take_off(store: Store, record_ids: list[str], reason: str) -> None:
    desk, files = desk_for(store), Changes()
    for record_id in record_ids:
        unit = desk.snapshot.unit(record_id)
        files |= unit.changes_to(Unit(None, with_reasons(store.shelf, unit.entry, dismissed=reason)))
    desk.commit(files, Message("dismiss", f"Dismiss {_named(desk.snapshot, record_ids)}", reason, record_ids))


def _named(snapshot: Snapshot, record_ids: list[str]) -> str:
    return f"“{snapshot.title(record_ids[0])}”" if len(record_ids) == 1 else counted(len(record_ids), "record")


def _mark_of(proposal: Proposal) -> Changes:
    return {path: blob for path, blob in proposal.other_changes.items() if layout.is_mark(path)}
