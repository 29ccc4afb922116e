"""Where a person's change goes: straight to the knowledge, or to a proposal when it must be reviewed first."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from kb.records.ids import Known, resolve
from kb.store.commits import Message, RefMoved, commit_to_knowledge
from kb.store.objects import Changes
from kb.store.proposal import Proposal, proposals
from kb.store.snapshot import Snapshot
from kb.store.store import Store
from kb.store.switching import InUse

EDITS = "edits"


class Desk:
    def __init__(self, store: Store, proposal: Proposal | None) -> None:
        self._store = store
        self._proposal = proposal
        self.pending = proposal is not None
        self.branch = proposal.branch if proposal else store.names.branch
        self.snapshot: Snapshot = proposal.proposed if proposal else store.snapshot(store.require_tip())

    def commit(self, changes: Changes, message: Message) -> None:
        if self.snapshot.changed(changes).files == self.snapshot.files:
            return
        if self._proposal:
            self._proposal.require_agreement()
            self._proposal.commit(changes, message)
        else:
            commit_to_knowledge(self._store, changes, message)
            tidy(self._store)


def desk_for(store: Store, record_id: str | None = None) -> Desk:
    """A record that is still under review is changed where it waits."""
    reviewed = store.snapshot(store.require_tip())
    if record_id and (store.by_pull_request or not reviewed.unit(record_id).record):
        for proposal in proposals(store):
            if proposal.proposed.unit(record_id) != reviewed.unit(record_id):
                return Desk(store, proposal)
    if not store.by_pull_request:
        return Desk(store, None)
    # An extracted record is changed where scans change it, so that it never waits in two proposals at once.
    entry = reviewed.entries.get(record_id or "")
    return Desk(store, Proposal(store, entry.producer if entry and entry.fields else EDITS))


def find_record(store: Store, name: str) -> str:
    """The id of a reviewed or proposed record."""
    return resolve(name, known_in(everywhere(store), dismissed=False))


def everywhere(store: Store) -> list[Snapshot]:
    return [store.snapshot(store.require_tip()), *(proposal.proposed for proposal in proposals(store))]


def known_in(snapshots: Iterable[Snapshot], *, dismissed: bool) -> list[Known]:
    known = {
        record_id: snapshot.known_as(record_id)
        for snapshot in snapshots
        for record_id, unit in snapshot.units.items()
        if unit.dismissed == dismissed
    }
    return list(known.values())


def tidy(store: Store) -> None:
    """Keeps each proposal on top of the knowledge, so that a plain `git merge` of it is a fast-forward."""
    for proposal in proposals(store):
        if store.local(proposal.branch) and not proposal.conflicts:
            # The command's own work is stored, and must not be done again. The next writer tidies this one.
            with suppress(RefMoved), unless_in_use(store, proposal.branch):
                proposal.save()


@contextmanager
def unless_in_use(store: Store, branch: str) -> Iterator[None]:
    """For what follows a stored change. After an error, the user would give the command a second time."""
    try:
        yield
    except InUse as refusal:
        store.repository.warn([f"`{branch}` was not brought up to date. {refusal.message}"])
