"""Decisions that an agent proposes. They wait for a person in every review mode."""

from kb.base.errors import KbError
from kb.records.layout import Placer
from kb.records.parsing import parse_record
from kb.store.authoring import Draft, Written, compose
from kb.store.commits import Message
from kb.store.desk import Desk
from kb.store.proposal import Proposal
from kb.store.store import Store

AGENTS = "agents"


def suggest(store: Store, draft: Draft) -> Written:
    """Asked twice, as after a lost reply, it stores one record."""
    data, desk = compose(store, draft), Desk(store, Proposal(store, AGENTS))
    new, snapshot = parse_record(data), desk.snapshot
    for entry in snapshot.entries.values():
        if entry.title.casefold() == new.header.title.casefold() and snapshot.unit(entry.id).dismissed:
            raise KbError(f"A person has dismissed that decision, as {entry.id}.", "Ask the user before you go on.")
    for record_id, record in snapshot.records.items():
        if (record.header.title, record.body) == (new.header.title, new.body) and (
            file := snapshot.unit(record_id).record
        ):
            return Written(record_id, file.path, desk.branch, record_id not in store.snapshot(store.reviewed).records)
    file = store.shelf.file(Placer(snapshot.files).record_path(new.header.id), data)
    desk.commit({file.path: file.blob}, Message("new", f"Propose “{new.header.title}”", records=[new.header.id]))
    return Written(new.header.id, file.path, desk.branch, pending=True)
