"""A proposal that was pushed, and whose branch the remote has since deleted or replaced.

After a squash, nothing shows what its reviewer changed or took out, and the local branch would propose all that again.
"""

from functools import cached_property

from kb.store.changes import Change, changes_from
from kb.store.conflicts import Choice
from kb.store.judgement import shows_judgement
from kb.store.proposal import Proposal
from kb.store.published import last_published
from kb.store.store import Store


class Sent:
    def __init__(self, store: Store, topic: str, local: str, published: str) -> None:
        self.commit = published
        self._store = store
        self._topic = topic
        self._now, self._then = store.snapshot(local), store.snapshot(published)

    @classmethod
    def find(cls, store: Store, topic: str) -> "Sent | None":
        branch = store.names.proposal(topic)
        local, remote, published = store.local(branch), store.remote(branch), last_published(store, branch)
        if not (local and published) or (remote and store.repository.is_ancestor(published, remote)):
            return None
        return cls(store, topic, local, published)

    def verdicts(self, proposal: Proposal) -> dict[str, Choice]:
        """Where the knowledge now disputes what was sent, the review stands."""
        others = {conflict.subject for conflict in proposal.conflicts if conflict.mine.branch != proposal.branch}
        subjects = {conflict.subject for conflict in proposal.conflicts} - others
        return {subject: "theirs" for subject in subjects if self._is_as_sent(subject)}

    def left_out(self, proposal: Proposal) -> list[Change]:
        """People's changes that were sent, and that the merge did not take. Closing a pull request refuses nothing."""
        missing = [change for change in self._changes if not self._has_arrived(change)]
        by_scans = any(not shows_judgement(self._store.shelf, change.before, change.after) for change in missing)
        # Then it was not this proposal that was merged, whatever part of it reached the knowledge in another way.
        if by_scans or missing == self._changes:
            return []
        insisted = {conflict.subject for conflict in proposal.settled if conflict.kept == "mine"}
        return [
            change
            for change in self._changes
            if self._is_as_sent(change.id)
            and change.id not in insisted
            and shows_judgement(self._store.shelf, change.before, change.after)
            and proposal.proposed.unit(change.id) != proposal.with_remote.unit(change.id)
        ]

    @cached_property
    def _changes(self) -> list[Change]:
        store = self._store
        fork = store.repository.git.ask("merge-base", self.commit, store.require_tip())
        return changes_from(store.snapshot(fork), self._then, self._topic)

    def _has_arrived(self, change: Change) -> bool:
        reviewed = self._store.snapshot(self._store.tip).unit(change.id)
        is_new_record = change.before.absent and not reviewed.absent
        return is_new_record or any(
            old != new == held for old, new, held in zip(change.before, change.after, reviewed, strict=True)
        )

    def _is_as_sent(self, subject: str) -> bool:
        now, then = self._now, self._then
        return now.unit(subject) == then.unit(subject) and now.files.get(subject) == then.files.get(subject)
