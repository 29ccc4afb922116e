"""Lifts dismissals."""

from collections.abc import Sequence

from kb.base.errors import KbError
from kb.pipeline.scan import scan
from kb.records.ids import NotFound, resolve
from kb.store.authoring import Written, bring_back
from kb.store.desk import everywhere, known_in
from kb.store.store import Store


def restore(store: Store, names: Sequence[str]) -> list[Written]:
    """A record that was once reviewed comes back as it stood. Any other is proposed again from its source."""
    record_ids = dict.fromkeys(_dismissed(store, name) for name in names)
    return [bring_back(store, record_id) or _propose_again(store, record_id) for record_id in record_ids]


def _dismissed(store: Store, name: str) -> str:
    try:
        return resolve(name, known_in(everywhere(store), dismissed=True), among="dismissed record")
    except NotFound as error:
        raise NotFound(error.message, *error.hints, "`kb list --dismissed` shows them.") from error


def _propose_again(store: Store, record_id: str) -> Written:
    result = scan(store, restore={record_id})
    for proposal in result.proposals.values():
        if file := proposal.proposed.unit(record_id).record:
            return Written(record_id, file.path, proposal.branch, pending=True)
    raise KbError(f"{record_id} stays dismissed: {result.held or 'its source is gone, excluded or unreadable'}.")
