"""What people write themselves: new decisions, edits, supersessions and settings."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from kb.base.errors import KbError, Unreadable
from kb.records import layout
from kb.records.fields import ORDER, record_fields
from kb.records.graph import Node
from kb.records.ids import make_id
from kb.records.page import write_record
from kb.records.parsing import parse_record, parse_settings, parse_yaml, without_blanks
from kb.records.types import Header, Settings
from kb.store import history
from kb.store.commits import Message
from kb.store.desk import Desk, desk_for, everywhere, find_record
from kb.store.objects import Changes
from kb.store.proposal import proposals
from kb.store.snapshot import File, Snapshot
from kb.store.store import Store


class Written(NamedTuple):
    id: str
    # None where only a dismissal was lifted.
    file: str | None
    branch: str
    pending: bool


@dataclass(frozen=True, kw_only=True)
class Draft:
    title: str
    date: datetime.date
    decision: str = ""
    why: str = ""
    rejected: Sequence[str] = ()
    status: str = "accepted"
    scope: str = "technical"
    grounding: str = "stated"
    deciders: Sequence[str] = ()
    tags: Sequence[str] = ()
    services: Sequence[str] = ()
    supersedes: Sequence[str] = ()
    applies_to: Sequence[str] = ()


def compose(store: Store, draft: Draft) -> bytes:
    """The file for a new decision. Its id comes from its words and its author, so that clones need no counter."""
    draft = replace(draft, title=" ".join(draft.title.split()))
    if not draft.title:
        raise KbError("A decision needs a title.")
    author = store.repository.git.run("var", "GIT_AUTHOR_IDENT").rpartition(">")[0]
    taken = {record_id for snapshot in everywhere(store) for record_id in snapshot.units}
    header = vars(draft) | {
        "id": make_id(draft.title, f"{author}\n{draft}", taken),
        "kind": "decision",
        "supersedes": [_find_decision(store, name) for name in draft.supersedes],
    }
    return write_record(record_fields(header, draft.decision, draft.why, draft.rejected))


def add_record(store: Store, data: bytes) -> Written:
    header = parse_record(data).header
    if any(header.id in snapshot.units for snapshot in everywhere(store)):
        raise KbError(f"There is a record with the id {header.id} already.")
    desk = desk_for(store)
    file = store.shelf.file(layout.Placer(desk.snapshot.files).record_path(header.id, header.kind), data)
    desk.commit({file.path: file.blob}, Message("new", f"Record “{header.title}”", records=[header.id]))
    return Written(header.id, file.path, desk.branch, desk.pending)


def edit_record(store: Store, desk: Desk, record_id: str, shown: File, data: bytes) -> Written:
    """Replaces the file that a person was shown with their version of it."""
    header = parse_record(data).header if layout.is_page(shown.path) else parse_yaml(data, Node)
    if header.id != record_id:
        raise Unreadable(f"the id must stay {record_id}", 2)
    if desk.snapshot.unit(record_id).record != shown:
        raise KbError(f"{record_id} changed while you were editing it, so your version was not stored.")
    changes: Changes = {shown.path: store.objects.write(data)}
    if isinstance(header, Header):
        changes |= _entry_quoting_no_more(desk.snapshot, header)
    desk.commit(changes, Message("edit", f"Edit “{desk.snapshot.title(record_id)}”", records=[record_id]))
    return Written(record_id, shown.path, desk.branch, desk.pending)


def _entry_quoting_no_more(snapshot: Snapshot, edited: Header) -> Changes:
    """The ledger has a copy of a chat's title and quote, which must lose what the record has lost."""
    entry, file = snapshot.entries.get(edited.id), snapshot.unit(edited.id).entry
    if not (entry and file and entry.source.quote):
        return {}
    quote = next((source.quote for source in edited.sources if source.path == entry.source.path), None)
    page = snapshot.shelf.page(file).with_value("title", edited.title)
    page = page.with_value("source", without_blanks(page.values["source"] | {"quote": quote}))
    return {file.path: snapshot.shelf.objects.write(page.render())}


def supersede(store: Store, old_name: str, new_name: str) -> Written:
    old_id, new_id = _find_decision(store, old_name), _find_decision(store, new_name)
    if new_id in _replaced_by(store, old_id):
        raise KbError(f"{new_id} cannot supersede {old_id}: it would replace itself.")
    desk = desk_for(store, new_id)
    desk.snapshot.require_readable(new_id)
    file = desk.snapshot.unit(new_id).record
    if file is None:
        raise KbError(f"The proposal removes {new_id}, so it cannot supersede anything.")
    replaced = list(dict.fromkeys([*desk.snapshot.records[new_id].header.supersedes, old_id]))
    data = store.shelf.page(file).with_value("supersedes", replaced, ORDER).render()
    subject = f"Supersede “{desk.snapshot.title(old_id)}” by “{desk.snapshot.title(new_id)}”"
    desk.commit({file.path: store.objects.write(data)}, Message("supersede", subject, records=[new_id, old_id]))
    return Written(new_id, file.path, desk.branch, desk.pending)


def bring_back(store: Store, record_id: str) -> Written | None:
    """Restores a dismissed record as it last stood, edits included. One that was never reviewed gives None."""
    desk, reviewed = desk_for(store, record_id), store.snapshot(store.tip).unit(record_id)
    if reviewed.record:
        dismissing = (one for one in proposals(store) if one.proposed.unit(record_id).dismissed)
        desk = next((Desk(store, proposal) for proposal in dismissing), desk)
    if waiting := desk.snapshot.unit(record_id).record:
        # A proposal brings it back already, perhaps with edits that no earlier version has.
        return Written(record_id, waiting.path, desk.branch, desk.pending)
    restored = reviewed if reviewed.record else history.before_dismissal(store, record_id)
    if restored is None or restored.record is None:
        return None
    desk.snapshot.require_readable(record_id)
    unit = desk.snapshot.unit(record_id)
    title = desk.snapshot.changed(unit.changes_to(restored)).title(record_id)
    desk.commit(unit.changes_to(restored), Message("restore", f"Restore “{title}”", records=[record_id]))
    return Written(record_id, restored.record.path, desk.branch, desk.pending)


def configure(store: Store, values: dict[str, Any]) -> str:
    """Sets keys of kb.yaml, or removes them for None. Returns the branch that has the change."""
    desk = _settings_desk(store)
    page = store.shelf.page(File(layout.SETTINGS, desk.snapshot.files[layout.SETTINGS]))
    for key, value in values.items():
        page = page.with_value(key, value, Settings.__struct_fields__)
    store.require_usable(parse_settings(data := page.render()))
    desk.commit({layout.SETTINGS: store.objects.write(data)}, Message("config", f"Set {', '.join(values)}"))
    return desk.branch


def settings_in_hand(store: Store) -> Settings:
    """The settings that `configure` would change, which may be ahead of the reviewed ones."""
    return parse_settings(store.shelf.read(_settings_desk(store).snapshot.files[layout.SETTINGS]))


def _find_decision(store: Store, name: str) -> str:
    record_id = find_record(store, name)
    if any(record_id in snapshot.nodes for snapshot in everywhere(store)):
        raise KbError(f"{record_id} is part of the graph, and not a decision.")
    return record_id


def _settings_desk(store: Store) -> Desk:
    # Until the branch is pushed, there is nothing that a pull request could be opened against.
    return desk_for(store) if store.tip == store.remote(store.names.branch) else Desk(store, None)


def _replaced_by(store: Store, record_id: str) -> set[str]:
    """The record, and all that it supersedes, directly or through others."""
    records = {key: record for snapshot in everywhere(store) for key, record in snapshot.records.items()}
    found, frontier = {record_id}, [record_id]
    while frontier:
        if record := records.get(frontier.pop()):
            frontier += set(record.header.supersedes) - found
            found.update(record.header.supersedes)
    return found
