"""Brings this clone and the remote together."""

from dataclasses import dataclass, field

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.text import counted
from kb.store import worktree
from kb.store.changes import Change, changes_from
from kb.store.choices import Choices
from kb.store.commits import ATTEMPTS, move_branch, retrying, write_commit
from kb.store.conflicts import Choice, Conflict
from kb.store.desk import EDITS
from kb.store.exchange import PushRefused, fetch, push, require_remote
from kb.store.joining import join, merge_message
from kb.store.merge import Merge, Parties
from kb.store.names import WORKTREE
from kb.store.objects import changes_between
from kb.store.proposal import Proposal
from kb.store.published import retire_published
from kb.store.sent import Sent
from kb.store.setup import put_in_place, require_usable_name, track
from kb.store.store import Store
from kb.store.transaction import taking_a_turn


@dataclass
class Synced:
    store: Store
    # What the knowledge gained in this clone.
    received: list[Change] = field(default_factory=list)
    # The branches of proposals that are gone, and of those that have something for `kb propose` to send.
    cleared: list[str] = field(default_factory=list)
    to_propose: list[str] = field(default_factory=list)
    # Both are about the knowledge. Only `kb propose` pushes a proposal, as it first sees to the forge's auto-merge.
    pushed: bool = False
    to_push: bool = False
    conflicts: list[Conflict] = field(default_factory=list)
    settled: list[Conflict] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Why the push failed. All else was done.
    failure: KbError | None = None


def sync(repository: Repository, choices: Choices, *, pushing: bool) -> Synced:
    with taking_a_turn(repository) as store:
        remote, branch = require_remote(store), store.names.branch
        require_usable_name(store)
        before, published = store.local(branch), store.remote(branch)
        fetch(store)
        if store.tip is None:
            raise KbError(f"Neither this clone nor `{remote}` has a `{branch}` branch.", "`kb scan` starts one.")
        rewritten = _rewritten(store, published)
        synced = _Sync(store, choices).run(pushing=pushing and not rewritten)
        if rewritten and pushing and synced.to_push:
            synced.failure = KbError(
                f"Nothing was pushed, as `{remote}` may have dropped those commits on purpose.",
                "If not, run `kb sync --push` again.",
            )
        synced.warnings += filter(None, [rewritten, _uncommitted(store)])
        synced.warnings += map(str, store.snapshot(store.tip).problems)
        if store.by_pull_request and before and not store.repository.is_ancestor(before, store.tip):
            # The user's own commits have moved to a proposal, which is no news from the remote.
            before = published
        changes = changes_from(store.snapshot(before), store.snapshot(store.tip), topic="")
        synced.received = [change for change in changes if change.action != "noted"]
        return synced


def _rewritten(store: Store, published: str | None) -> str | None:
    branch = store.names.branch
    now, theirs = store.remote(branch), store.names.on_remote(branch)
    if not (published and now) or store.repository.is_ancestor(published, now):
        return None
    if store.by_pull_request:
        drop = f"git branch -D {store.names.proposal(EDITS)}"
    else:
        drop = f"git -C {WORKTREE} reset --hard {theirs}"
    return (
        f"{theirs} was rewritten, and lacks commits that it had at {published[:12]}. This clone keeps those that it "
        f"has, and will offer them again. `{drop}` drops them, along with your own unpushed work there."
    )


def _uncommitted(store: Store) -> str | None:
    checkout = worktree.find(store.repository)
    files = checkout.uncommitted() if checkout else []
    return f"{WORKTREE}/ has uncommitted edits in {counted(len(files), 'file')}, which stay here." if files else None


class _Sync:
    def __init__(self, store: Store, choices: Choices) -> None:
        self._store = store
        self._choices = choices
        self._done = Synced(store)

    def run(self, *, pushing: bool) -> Synced:
        done = self._done
        for _ in range(ATTEMPTS):
            retrying(self._store, self._merge)
            done.failure = self._push() if pushing and done.to_push else None
            if not (isinstance(done.failure, PushRefused) and done.failure.moved):
                break
        if self._choices != Choices():
            self._warn("There was no conflict to choose a side of.")
        return done

    def _merge(self) -> None:
        store, done = self._store, self._done
        done.conflicts, done.to_push = [], False
        self._warn(*put_in_place(store, None).warnings)
        trial = join(store)
        if trial and trial.conflicts:
            trial = join(store, self._chosen(trial.conflicts).get)
        if trial and trial.conflicts:
            # The join is one commit, so a choice for a part of it has settled nothing yet.
            done.conflicts = [*trial.conflicts, *trial.settled]
            return
        if trial:
            done.settled += trial.settled
            self._warn(*trial.overruled)
        self._rebuild_proposals()
        self._list_knowledge()

    def _rebuild_proposals(self) -> None:
        store, done = self._store, self._done
        done.to_propose = []
        trials = [Proposal(store, topic) for topic in store.topics]
        sents = [Sent.find(store, trial.topic) for trial in trials]
        verdicts = [sent.verdicts(trial) if sent else {} for trial, sent in zip(trials, sents, strict=True)]
        in_dispute = (
            trial
            for trial, settled in zip(trials, verdicts, strict=True)
            if any(c.subject not in settled for c in trial.conflicts)
        )
        chosen = self._chosen([conflict for trial in in_dispute for conflict in trial.conflicts])
        for trial, sent, settled in zip(trials, sents, verdicts, strict=True):
            proposal = Proposal(store, trial.topic, (settled | chosen).get) if trial.conflicts else trial
            if proposal.conflicts:
                done.conflicts += [*proposal.conflicts, *proposal.settled]
            else:
                self._save(proposal, sent)

    def _save(self, proposal: Proposal, sent: Sent | None) -> None:
        store, done, branch = self._store, self._done, proposal.branch
        if sent:
            for change in sent.left_out(proposal):
                proposal.amend(proposal.proposed.unit(change.id).changes_to(proposal.with_remote.unit(change.id)))
                self._warn(
                    f"`{branch}` was merged without its change to {change.id}, so that is no longer proposed. "
                    f"Commit {sent.commit[:12]} still has it."
                )
        had_branch = store.local(branch)
        if had_branch or proposal.settled:
            proposal.save()
        if sent:
            retire_published(store, branch, sent.commit)
        done.settled += proposal.settled
        if had_branch and not store.local(branch):
            done.cleared.append(branch)
        if proposal.has_news and (store.by_pull_request or proposal.remote_is_open):
            done.to_propose.append(branch)

    def _list_knowledge(self) -> None:
        store, done, branch = self._store, self._done, self._store.names.branch
        local, remote = store.local(branch), store.remote(branch)
        if local is None or local == remote:
            return
        if not store.by_pull_request:
            done.to_push = True
        elif remote is None:
            done.to_propose.insert(0, branch)
        elif remote == store.tip:
            self._send_for_review(local)
        else:
            self._warn(
                f"`{branch}` asks for pull requests here, but not yet on `{store.names.remote}`, and kb does not push "
                f"it in that mode. Share the setting with `git push {store.names.remote} {branch}`."
            )

    def _send_for_review(self, unreviewed: str) -> None:
        """Commits on the local knowledge count for nothing in pull-request mode, so they move to a proposal."""
        store, done, names = self._store, self._done, self._store.names
        branch, reviewed = names.proposal(EDITS), store.require_tip()
        if done.conflicts:
            return
        head = store.local(branch) or reviewed
        ours = store.snapshot(head)
        parties = Parties(
            names.on_remote(names.branch) if head == reviewed else branch, names.branch, theirs_is_mine=True
        )
        merge = Merge(store, ours, [head], unreviewed, parties)
        if merge.conflicts:
            merge = Merge(store, ours, [head], unreviewed, parties._replace(choose=self._chosen(merge.conflicts).get))
        if merge.conflicts:
            done.conflicts += [*merge.conflicts, *merge.settled]
            return
        if changes := changes_between(ours.files, merge.result.files):
            if not store.repository.is_ancestor(head, unreviewed):
                message = merge_message(f"Propose the commits made on {names.branch}", merge)
                unreviewed = write_commit(store, [head, unreviewed], changes, message)
            move_branch(store, branch, unreviewed)
            self._warn(f"This team reviews in pull requests, so your commits on `{names.branch}` moved to `{branch}`.")
        move_branch(store, names.branch, reviewed)
        done.settled += merge.settled
        self._warn(*merge.overruled)
        self._rebuild_proposals()

    def _push(self) -> KbError | None:
        try:
            push(self._store, [self._store.names.branch])
        except KbError as failure:
            return failure
        track(self._store)
        self._done.pushed, self._done.to_push = True, False
        return None

    def _chosen(self, conflicts: list[Conflict]) -> dict[str, Choice]:
        """Choices answer the conflicts that the user was shown, and never those that only come to light next."""
        if not conflicts:
            return {}
        chosen, self._choices = self._choices.among(conflicts), Choices()
        return chosen

    def _warn(self, *warnings: str) -> None:
        self._done.warnings += [warning for warning in warnings if warning not in self._done.warnings]
