"""Decisions that an agent proposes. They wait for a person in every review mode."""

from kb.base.errors import KbError
from kb.records.fields import hashes_of
from kb.records.layout import Placer
from kb.records.page import Page
from kb.records.parsing import parse_record, write_yaml
from kb.records.types import LedgerEntry, Origin
from kb.store.authoring import Draft, Written, compose
from kb.store.commits import Message
from kb.store.desk import Desk
from kb.store.objects import Changes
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
    for record_id in snapshot.records.keys() - store.snapshot(store.tip).records.keys():
        if snapshot.title(record_id).casefold() == new.header.title.casefold():
            raise KbError(
                f"{record_id} has that title and waits for review.", "The user can correct it with `kb edit`."
            )
    record_id, title, placer = new.header.id, new.header.title, Placer(snapshot.files)
    path = placer.record_path(record_id)
    # With an entry, a dismissal is remembered.
    hashes = hashes_of(Page.parse(data, markdown=True).fields)
    entry = LedgerEntry(
        id=record_id, kind="decision", title=title, producer=AGENTS, source=Origin(path=path), fields=hashes
    )
    files = {path: data, placer.entry_path(record_id): write_yaml(entry)}
    changes: Changes = {name: store.objects.write(content) for name, content in files.items()}
    desk.commit(changes, Message("new", f"Propose “{title}”", records=[record_id]))
    return Written(record_id, path, desk.branch, pending=True)
