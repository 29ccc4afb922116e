"""Joins this clone's knowledge with the remote's. Working from only one of them could undo a colleague's judgement."""

from collections.abc import Sequence

from kb.base.errors import KbError
from kb.store.commits import Message, commit_to_knowledge
from kb.store.conflicts import Chooser, undecided
from kb.store.merge import Merge, Parties
from kb.store.objects import changes_between
from kb.store.store import Store


def join(store: Store, choose: Chooser = undecided) -> Merge | None:
    """Commits the merge, unless it has conflicts. None if the remote has nothing that needs merging."""
    branch = store.names.branch
    tip, remote = store.require_tip(), store.remote(branch)
    if remote is None or store.repository.is_ancestor(remote, tip):
        return None
    ours, theirs = store.snapshot(tip), store.names.on_remote(branch)
    merge = Merge(store, ours, [tip], remote, Parties(branch, theirs, choose))
    if not merge.conflicts:
        message = merge_message(f"Merge {theirs}", merge, merge.overruled)
        commit_to_knowledge(store, changes_between(ours.files, merge.result.files), message, remote)
    return merge


def require_joined(store: Store) -> list[str]:
    """Gives what the merge overruled."""
    merge = join(store)
    if merge and merge.conflicts:
        raise KbError(
            f"Two people changed the same thing, here and on {store.names.on_remote(store.names.branch)}: "
            f"{'; '.join(map(str, merge.conflicts))}.",
            "`kb sync` shows both sides, and how to choose.",
        )
    return merge.overruled if merge else []


def merge_message(subject: str, merge: Merge, remarks: Sequence[str] = ()) -> Message:
    lines = [*(conflict.outcome for conflict in merge.settled), *remarks]
    records = dict.fromkeys(one.subject for one in merge.settled if one.subject in merge.result.units)
    return Message("merge", subject, "\n".join(f"- {line}" for line in lines), list(records))
