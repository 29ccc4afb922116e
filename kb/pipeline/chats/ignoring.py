"""Conversations that are to stay private. The list is in this clone's git settings, so it is never pushed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from kb.base.repository import Repository
from kb.pipeline.chats.findings import source_path
from kb.pipeline.chats.readings import Readings
from kb.pipeline.passes import changes_for
from kb.records import layout
from kb.records.fields import ORDER
from kb.sources.chats.conversation import Chat
from kb.store.changes import Change
from kb.store.judgement import is_as_extracted
from kb.store.proposal import Proposal
from kb.store.snapshot import Snapshot, Unit
from kb.store.store import Store
from kb.store.transaction import Writer
from kb.store.turns import turn_at

_KEY = "kb.ignoredchats"


class Withdrawal(NamedTuple):
    withdrawn: list[str]
    # Records that a person has reviewed, edited or pushed. kb rewrites none of that.
    still_quoted: list[str]


def ignored_chats(repository: Repository) -> set[str]:
    """As the paths of sources."""
    return set(repository.config.get(_KEY, "").split())


def ignore(repository: Repository, chats: Sequence[Chat]) -> Withdrawal:
    paths = set(map(source_path, chats))
    _store(repository, added=paths)
    has_branch = Store(repository, dry=True).tip
    done = Writer(repository).run(lambda store: _withdraw(store, paths)) if has_branch else Withdrawal([], [])
    for chat in chats:
        Readings(repository.cache_dir).forget(chat)
    return done


def stop_ignoring(repository: Repository, chats: Sequence[Chat]) -> None:
    _store(repository, removed=set(map(source_path, chats)))


def _store(repository: Repository, *, added: Collection[str] = (), removed: Collection[str] = ()) -> None:
    with turn_at(repository):
        # Read again, since another kb may have changed the list while this one waited.
        listed = (repository.git.ask("config", "--get", _KEY) or "").split()
        repository.git.run("config", "--local", _KEY, " ".join(sorted({*listed, *added} - {*removed})))


def _withdraw(store: Store, paths: Collection[str]) -> Withdrawal:
    proposal = Proposal(store, layout.CHATS)
    proposal.require_agreement()
    quoting = (change for change in proposal.changes if any(source.path in paths for source in change.new_quotes))
    wanted = {change.id: unit for change in quoting if (unit := _without(change, paths)) != change.after}
    proposal.amend(changes_for(proposal, wanted))
    proposal.save()
    kept = [proposal.proposed, proposal.with_remote]
    if pinned := proposal.peoples_work:
        kept += map(store.snapshot, store.repository.git.run("rev-list", pinned, f"^{store.tip}", "--").split())
    return Withdrawal(list(wanted), sorted({key for snapshot in kept for key in _quoting(snapshot, paths)}))


def _without(change: Change, paths: Collection[str]) -> Unit:
    shelf, unit = change.proposed.shelf, change.after
    if unit.record is None or (change.before.absent and change.source and change.source.path in paths):
        return Unit() if unit.record is None or is_as_extracted(shelf, unit) else unit
    page = shelf.page(unit.record)
    page = page.with_value(
        "sources", [one for one in page.values["sources"] if one["path"] not in paths] or None, ORDER
    )
    record = shelf.file(unit.record.path, page.render())
    return change.before if record == change.before.record else Unit(record, unit.entry)


def _quoting(snapshot: Snapshot, paths: Collection[str]) -> list[str]:
    records = (
        key for key, one in snapshot.records.items() if any(source.path in paths for source in one.header.sources)
    )
    return [*records, *(key for key, entry in snapshot.entries.items() if entry.source.path in paths)]
