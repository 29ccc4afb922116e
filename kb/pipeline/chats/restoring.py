"""Proposes a chat's record again, after it was dismissed without ever having been reviewed."""

from kb.pipeline.chats.findings import Candidate
from kb.pipeline.chats.readings import Readings
from kb.pipeline.chats.records import new_unit, with_turn
from kb.query.resolver import Resolver
from kb.records import layout
from kb.records.types import LedgerEntry
from kb.records.vocabulary import PAGE_KINDS
from kb.store.authoring import Written
from kb.store.proposal import Proposal
from kb.store.store import Store


def propose_again(store: Store, entry: LedgerEntry) -> Written:
    proposal = Proposal(store, layout.CHATS)
    proposal.require_agreement()
    state, found = proposal.proposed, _candidate_for(store, entry)
    placer, resolver = layout.Placer(state.files), Resolver(store.repository)
    unit = new_unit(entry.id, found, entry.source.path, store.shelf, placer, resolver)
    for turn in entry.turns:
        unit = with_turn(state, entry.id, unit, turn)
    proposal.amend(state.unit(entry.id).changes_to(unit))
    proposal.save()
    assert unit.record
    return Written(entry.id, unit.record.path, proposal.branch, pending=True)


def _candidate_for(store: Store, entry: LedgerEntry) -> Candidate:
    """A clone that never read the conversation has the entry's title and quote to go by."""
    for reading in Readings(store.repository.cache_dir).all():
        for found in reading.candidates:
            if found.turn in entry.turns and (found.kind, found.quote) == (entry.kind, entry.source.quote):
                return found
    return Candidate(
        kind=next((kind for kind in PAGE_KINDS if kind == entry.kind), "decision"),
        basis="typed",
        title=entry.title,
        statement="",
        quote=entry.source.quote or "",
        turn="",
        date=entry.source.date,
        confidence=1.0,
    )
