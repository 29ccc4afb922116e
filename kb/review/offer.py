"""A proposal as a forge sees it: all that merging it would do to the remote's knowledge."""

import hashlib
from functools import cached_property

from kb.records import layout
from kb.store.changes import Change, changes_from
from kb.store.merge import Merge
from kb.store.objects import changes_between
from kb.store.proposal import Proposal
from kb.store.snapshot import Snapshot


class Offer:
    """More than the proposal's own changes where it stands on approvals that were never pushed."""

    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self.store = store = proposal.store
        self.topic, self.branch = proposal.topic, proposal.branch
        tip, published = store.require_tip(), store.remote(store.names.branch)
        self.base = published if published and store.repository.is_ancestor(published, tip) else tip
        self.before, self.after = store.snapshot(self.base), proposal.proposed

    @cached_property
    def changes(self) -> list[Change]:
        return changes_from(self.before, self.after, self.topic)

    @property
    def other_files(self) -> list[str]:
        changed = changes_between(self.before.other_files, self.after.other_files)
        return sorted(path for path in changed if not layout.is_mark(path))

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.other_files)

    @property
    def fingerprint(self) -> str:
        """The same for the same changes, whichever commit they were scanned from."""
        return self._fingerprint_of(self.after)

    def is_same_as(self, commit: str) -> bool:
        """Whether merging that commit would do the same. False if this clone does not have it."""
        store = self.store
        if not (commit and store.repository.commit_of(commit)):
            return False
        return self._fingerprint_of(Merge(store, self.before, [self.base], commit).result) == self.fingerprint

    @property
    def is_pushed(self) -> bool:
        """Whether plain git would merge the remote's proposal to this result.

        A push that only caught up with the knowledge would run the checks again and void the approvals.
        """
        store = self.store
        pushed = store.remote(self.branch)
        fork = pushed and store.repository.git.ask("merge-base", self.base, pushed)
        if not fork:
            return False
        forked = store.snapshot(fork).files
        theirs = changes_between(forked, store.snapshot(pushed).files)
        since = changes_between(forked, self.before.files)
        return not theirs.keys() & since.keys() and self.before.changed(theirs).files == self.after.files

    @property
    def is_of_published_code(self) -> bool:
        """Whether the scanned commit is on the remote's source branch, as far as this clone knows."""
        store, commit = self.store, self.proposal.code_commit
        published = store.source_branch and store.remote(store.source_branch)
        return bool(
            commit and published and store.objects.has(commit) and store.repository.is_ancestor(commit, published)
        )

    def _fingerprint_of(self, after: Snapshot) -> str:
        changed = changes_between(self.before.files, after.files)
        listing = repr(sorted(item for item in changed.items() if not layout.is_mark(item[0])))
        return hashlib.sha256(listing.encode()).hexdigest()[:16]
