"""A topic's proposal: what the knowledge would be if everything unreviewed in that topic were approved."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from kb.base.errors import KbError
from kb.records import layout
from kb.records.types import Problem
from kb.store.changes import Change, changes_from, headline, itemised
from kb.store.commits import ACTION, Message, move_branch, write_commit
from kb.store.conflicts import Chooser, Conflict, undecided
from kb.store.merge import Merge, Parties
from kb.store.objects import Changes, changes_between
from kb.store.snapshot import Snapshot
from kb.store.store import Store

_PROPOSE = "propose"
_KBS_OWN = ([_PROPOSE], ["init"])


class Proposal:
    """Rebuilt for each use from the knowledge, the remote's proposal and whatever was never pushed.

    Making one changes nothing. Only `save` and `commit` move its branch.
    """

    def __init__(self, store: Store, topic: str, choose: Chooser = undecided) -> None:
        self.topic = topic
        self.branch = store.names.proposal(topic)
        self.reviewed = self.proposed = store.snapshot(store.tip)
        self.conflicts: list[Conflict] = []
        self.settled: list[Conflict] = []
        self.store = store
        self._local, self._remote = store.local(self.branch), store.remote(self.branch)
        # Whether the remote's proposal has anything that has not reached the knowledge.
        self.remote_is_open = False
        # What merging the remote's proposal would give. None if it does not merge.
        self._as_pushed: Snapshot | None = self.reviewed
        # What the knowledge holds together with the remote's proposal, and then with the local one too.
        self.with_remote = self._with_local = self.reviewed
        if store.tip:
            self._rebuild(store.tip, choose)

    @cached_property
    def changes(self) -> list[Change]:
        return changes_from(self.reviewed, self.proposed, self.topic)

    @property
    def other_changes(self) -> Changes:
        """Changes to files that are neither records nor marks, such as the settings."""
        changed = changes_between(self.reviewed.other_files, self.proposed.other_files)
        return {path: blob for path, blob in changed.items() if not layout.is_mark(path)}

    @property
    def mark_changes(self) -> Changes:
        changed = changes_between(self.reviewed.other_files, self.proposed.other_files)
        return {path: blob for path, blob in changed.items() if layout.is_mark(path)}

    @property
    def problems(self) -> list[Problem]:
        disputes = (f"two people changed {conflict}" for conflict in self.conflicts)
        return [*self.proposed.problems, *(Problem(self.branch, None, dispute) for dispute in disputes)]

    @property
    def is_empty(self) -> bool:
        return _is_empty(self.reviewed, self.proposed)

    @property
    def has_news(self) -> bool:
        """Whether it differs from the remote's proposal."""
        return not (self._as_pushed and _is_empty(self._as_pushed, self.proposed))

    @property
    def code_commit(self) -> str | None:
        return mark.commit if (mark := self.proposed.mark(self.topic)) else None

    @property
    def peoples_work(self) -> str | None:
        """The local branch, if it has unpushed commits that a person made. kb never rewrites those."""
        if not self._local:
            return None
        published = filter(None, (self.store.tip, self._remote))
        actions = f"--format=%H %(trailers:key={ACTION},valueonly,separator=%x2C)"
        listing = self.store.repository.git.run("log", actions, self._local, "--not", *published, "--")
        return self._local if any(row.split()[1:] not in _KBS_OWN for row in listing.splitlines()) else None

    def amend(self, changes: Changes) -> None:
        """Changes what is proposed, in memory."""
        self.proposed = self.proposed.changed(changes)
        self.__dict__.pop("changes", None)

    def require_agreement(self, subjects: Collection[str] | None = None) -> None:
        """Stops where two people changed one field: of anything, or of the records and files in `subjects`."""
        disputed = [conflict for conflict in self.conflicts if subjects is None or conflict.subject in subjects]
        if not disputed:
            return
        named = "; ".join(map(str, disputed))
        ids = " ".join(dict.fromkeys(c.subject for c in self.conflicts if c.subject in self.proposed.units))
        by_hand = f"Settle it in .knowledge/: `git switch {self.branch}`, `git merge {self.store.names.branch}`."
        hints = ["`kb sync` shows both sides, and how to choose." if self.store.names.remote else by_hand]
        # A dismissal drops all that waits for a record, which may be a colleague's work.
        if ids and not self.remote_is_open:
            hints.append(f"Or keep what is reviewed with `kb dismiss {ids}`.")
        if ids and not self.store.by_pull_request:
            hints.append("Or take the proposal's side of a record with `kb approve ID`.")
        raise KbError(f"Two people changed the same thing, and `{self.branch}` no longer merges: {named}.", *hints)

    def save(self) -> None:
        """Makes the branch hold what is proposed, on top of the knowledge and the remote's proposal."""
        tip = self._saved_tip()
        move_branch(self.store, self.branch, tip)
        self._local = tip

    def commit(self, changes: Changes, message: Message) -> None:
        """Adds a person's change, as a commit of its own."""
        if self._rewords_unpushed_chat(changes, message.records):
            # What a person takes out of a chat's words before they are pushed must not travel in the history.
            self.amend(changes)
            self.save()
            return
        parent = self._saved_tip() or self.store.require_tip()
        tip = write_commit(self.store, [parent], changes, message)
        move_branch(self.store, self.branch, tip)
        self._local = tip
        self.amend(changes)

    def _rewords_unpushed_chat(self, changes: Changes, record_ids: Sequence[str]) -> bool:
        """Whether it changes an unpushed record from a chat, or takes an unpushed quote from any other."""
        after = self.proposed.changed(changes)
        for record_id in record_ids:
            unpushed = Change(record_id, self.topic, self.with_remote, self.proposed)
            if unpushed.before.absent and unpushed.source and unpushed.source.is_chat:
                return True
            if (quotes := set(unpushed.new_quotes)) and quotes - set(replace(unpushed, proposed=after).new_quotes):
                return True
        return False

    def _rebuild(self, base: str, choose: Chooser) -> None:
        store, names, local, remote = self.store, self.store.names, self._local, self._remote
        tips, ours = [base], names.branch
        if remote:
            merge = Merge(store, self.reviewed, tips[:], remote, Parties(ours, names.on_remote(self.branch), choose))
            self.with_remote = merge.result
            self._as_pushed = None if merge.conflicts or merge.settled else merge.result
            self.remote_is_open = not (self._as_pushed and _is_empty(self.reviewed, self._as_pushed))
            # A local branch that grew from the remote's holds all of it, and whatever was settled since.
            if not (local and store.repository.is_ancestor(remote, local)):
                self._take(merge)
                tips.append(remote)
                ours += f" or {names.on_remote(self.branch)}" if self.remote_is_open else ""
        if local:
            self._take(
                Merge(store, self.proposed, tips, local, Parties(ours, self.branch, choose, theirs_is_mine=True))
            )
        self._with_local = self.proposed

    def _take(self, merge: Merge) -> None:
        self.proposed = merge.result
        self.conflicts += merge.conflicts
        self.settled += merge.settled

    def _saved_tip(self) -> str | None:
        store, base = self.store, self.store.require_tip()
        if self.is_empty and not self.remote_is_open:
            return None
        is_ancestor = store.repository.is_ancestor
        required = [base, *filter(None, [self._remote])]
        for tip in filter(None, (self._local, self._remote)):
            if all(is_ancestor(one, tip) for one in required) and store.snapshot(tip).files == self.proposed.files:
                return tip
        wanted = list(dict.fromkeys([*required, *filter(None, [self.peoples_work])]))
        parents = [one for one in wanted if not any(one != other and is_ancestor(one, other) for other in wanted)]
        records = [change.id for change in self.changes]
        subject = headline("Propose", self.changes) if not self.is_empty else "Withdraw what was settled elsewhere"
        body = "\n".join([itemised(self.changes), *(f"- {conflict.outcome}" for conflict in self.settled)])
        message = Message(_PROPOSE, subject, body, records, self.code_commit)
        merged = self._with_local if self._local in parents else self.with_remote
        if len(parents) > 1 and merged.files != self.proposed.files:
            # A forge that merges by rebase drops merge commits, so they must hold nothing new.
            parents = [self._commit_of(merged, parents, Message(_PROPOSE, "Merge what others changed meanwhile"))]
        return self._commit_of(self.proposed, parents, message)

    def _commit_of(self, snapshot: Snapshot, parents: list[str], message: Message) -> str:
        changes = changes_between(self.store.snapshot(parents[0]).files, snapshot.files)
        return write_commit(self.store, parents, changes, message)


def proposals(store: Store) -> list[Proposal]:
    return [Proposal(store, topic) for topic in store.topics]


def _is_empty(reviewed: Snapshot, proposed: Snapshot) -> bool:
    """A mark is never worth a proposal by itself."""
    return all(map(layout.is_mark, changes_between(reviewed.files, proposed.files)))
