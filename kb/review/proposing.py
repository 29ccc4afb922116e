"""Pushes each proposal, and opens, updates or closes its pull request."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Literal

from kb.base.errors import KbError
from kb.records import layout
from kb.remotes.clients import connect
from kb.remotes.forge import TEXT_LIMITS, Forge, PullRequest
from kb.remotes.project import Project
from kb.remotes.servers import NoToken
from kb.review import auto_merge
from kb.review.description import description_of, title_of
from kb.review.links import project_of
from kb.review.offer import Offer
from kb.review.protection import protection_advice
from kb.review.pull_request import Thread
from kb.store.commits import RefMoved
from kb.store.desk import EDITS
from kb.store.exchange import PushRefused, fetch, push, require_remote
from kb.store.proposal import Proposal
from kb.store.setup import prepare
from kb.store.store import Store

# `pushed` is for a branch that has no pull request of kb's making, and `declined` for one that was closed as it is.
State = Literal["preview", "pushed", "opened", "updated", "unchanged", "declined", "withdrawn", "merged", "failed"]

_ATTEMPTS = 3


@dataclass
class Outcome:
    offer: Offer
    state: State = "failed"
    pushed: bool = False
    pull: PullRequest | None = None
    auto_merge: bool = False
    # Only in a preview.
    description: str | None = None
    failure: KbError | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return title_of(self.offer)


@dataclass
class Proposed:
    store: Store
    project: Project | None
    outcomes: list[Outcome] = field(default_factory=list)
    # Only on the day that the knowledge branch is first pushed.
    protection: list[str] = field(default_factory=list)
    no_token: NoToken | None = None
    warnings: list[str] = field(default_factory=list)


def preview(store: Store, topics: Sequence[str]) -> Proposed:
    """Goes by what this clone last fetched."""
    store.require_tip()
    result = Proposed(store, project_of(store.repository))
    for topic in _chosen(store, topics):
        proposal = Proposal(store, topic)
        if not proposal.is_empty:
            outcome = _outcome_for(Offer(proposal))
            outcome.state, outcome.description = "preview", description_of(outcome.offer, _limit(result.project))
            outcome.auto_merge = _may_auto_merge(outcome)
            result.outcomes.append(outcome)
    return result


def propose(store: Store, topics: Sequence[str], *, reopen: bool = False) -> Proposed:
    """A topic that fails has its `failure` set, and the others go on."""
    require_remote(store)
    result = Proposed(store, project_of(store.repository))
    with ExitStack() as connections:
        try:
            forge = connections.enter_context(closing(connect(result.project))) if result.project else None
        except NoToken as error:
            forge, result.no_token = None, error
        fetch(store)
        chosen = _chosen(store, topics)
        if _publish_base(store):
            result.protection = protection_advice(store, result.project)
        result.warnings += prepare(store, None).warnings
        sender = _Sender(result, forge, reopen=reopen)
        result.outcomes = [outcome for topic in chosen if (outcome := sender.send(topic))]
    branch = store.names.branch
    if store.tip != store.remote(branch):
        sharing = f"git push {store.names.remote} {branch}" if store.by_pull_request else "kb sync --push"
        result.warnings.append(
            f"`{branch}` has commits that the remote lacks, and each proposal carries them along. "
            f"`{sharing}` shares them directly."
        )
    return result


def _chosen(store: Store, topics: Sequence[str]) -> list[str]:
    known = sorted({*store.topics, *auto_merge.TOPICS, layout.CHATS, EDITS})
    for topic in topics:
        if topic not in known:
            raise KbError(f"There is no topic `{topic}`.", f"Choose from {', '.join(known)}, or name none for all.")
    return [topic for topic in store.topics if topic in topics or not topics]


def _publish_base(store: Store) -> bool:
    """Gives pull requests a branch to go into, if the remote has none. True if this call did."""
    branch = store.names.branch
    if not store.remote(branch):
        _require_nothing_unreviewed(store)
        try:
            push(store, [branch])
            return True
        except PushRefused as refusal:
            if not refusal.moved:
                raise KbError(
                    refusal.message,
                    f"A pull request needs `{branch}` to exist. Someone who may create it must run `kb propose` once.",
                    "Your proposals are safe in this clone.",
                ) from refusal
    return False


def _require_nothing_unreviewed(store: Store) -> None:
    branch, folders = store.names.branch, layout.RECORD_PATHSPECS
    last = store.repository.git.run("rev-list", "-1", "--first-parent", store.require_tip(), "--", *folders)
    if last and store.settings_at(last).review == "pull-request":
        raise KbError(
            f"The remote has no `{branch}`, and this clone's holds records that may have had no pull request.",
            f"If they were reviewed, push them yourself: `git push {store.names.remote} {branch}`.",
        )


def _outcome_for(offer: Offer) -> Outcome:
    outcome = Outcome(offer, warnings=[str(problem) for problem in offer.proposal.problems])
    store, commit = offer.store, offer.proposal.code_commit
    can_tell = commit and store.objects.has(commit) and store.source_branch and store.remote(store.source_branch)
    if can_tell and not offer.is_of_published_code:
        outcome.warnings.append(
            f"`{offer.branch}` was scanned from a commit that {store.names.remote}/{store.source_branch} lacks here. "
            "Links to its sources work once that commit is pushed."
        )
    return outcome


def _may_auto_merge(outcome: Outcome) -> bool:
    if outcome.offer.is_empty or not auto_merge.is_opted_in(outcome.offer):
        return False
    if reason := auto_merge.reason_to_wait(outcome.offer):
        outcome.warnings.append(f"`{outcome.offer.branch}` waits for a person in spite of auto_merge: {reason}.")
    return reason is None


def _limit(project: Project | None) -> int:
    return TEXT_LIMITS[project.server.product] if project else min(TEXT_LIMITS.values())


class _Sender:
    def __init__(self, result: Proposed, forge: Forge | None, *, reopen: bool) -> None:
        self._store = result.store
        self._warnings = result.warnings
        self._no_token = result.no_token
        self._limit = _limit(result.project)
        self._forge = forge
        self._reopen = reopen

    def send(self, topic: str) -> Outcome | None:
        """None if the topic has nothing to say."""
        for attempts_left in reversed(range(_ATTEMPTS)):
            outcome = _outcome_for(Offer(Proposal(self._store, topic)))
            try:
                return outcome if self._attempt(outcome) else None
            except KbError as failure:
                outcome.failure = failure
                moved = isinstance(failure, RefMoved) or (isinstance(failure, PushRefused) and failure.moved)
                if not (moved and attempts_left):
                    break
            self._store.reload()
            self._warnings += prepare(self._store, None).warnings
        return outcome

    def _attempt(self, outcome: Outcome) -> bool:
        offer, store = outcome.offer, self._store
        offer.proposal.require_agreement()
        offer.proposal.save()
        if offer.proposal.is_empty and not (offer.is_empty and store.remote(offer.branch)):
            return False
        thread = Thread(self._forge, offer, self._limit) if self._forge else None
        outcome.pull = thread.current if thread else None
        if thread and not outcome.pull and not offer.is_empty and not self._reopen and (closed := thread.declined()):
            outcome.state, outcome.pull = "declined", closed
            return True
        may_auto_merge = _may_auto_merge(outcome)
        if store.local(offer.branch) and not offer.is_pushed:
            if not may_auto_merge:
                self._stop_auto_merge(outcome)
            push(store, [offer.branch])
            outcome.pushed = True
        if offer.is_empty:
            if thread and outcome.pull:
                thread.withdraw(outcome.pull)
            outcome.state = "withdrawn"
            return outcome.pushed or outcome.pull is not None
        if thread is None:
            outcome.state = "pushed"
        elif outcome.pull is None:
            outcome.pull, outcome.state = thread.open(), "opened"
        else:
            before, outcome.pull = outcome.pull, thread.update(outcome.pull)
            outcome.state = "updated" if outcome.pushed or outcome.pull is not before else "unchanged"
        if may_auto_merge:
            self._start_auto_merge(outcome)
        return True

    def _stop_auto_merge(self, outcome: Outcome) -> None:
        """Comes before the push, or the forge could merge what nobody has seen."""
        offer, pull = outcome.offer, outcome.pull
        if self._no_token and auto_merge.is_opted_in(offer) and self._store.remote(offer.branch):
            raise KbError(
                f"`{offer.branch}` needs a person's review, and without a token kb cannot stop its auto-merge.",
                *self._no_token.hints,
            )
        if self._forge and pull and pull.auto_merge:
            self._forge.stop_auto_merge(pull)
            outcome.warnings.append(f"Auto-merge is now off for {pull.url}, since it has changes to review.")

    def _start_auto_merge(self, outcome: Outcome) -> None:
        pull, head = outcome.pull, self._store.remote(outcome.offer.branch)
        if not (self._forge and pull and head) or pull.draft:
            return
        try:
            # GitLab cancels it when a commit arrives, so it is asked for again after each push.
            is_on = pull.auto_merge and not outcome.pushed
            if not is_on and self._forge.start_auto_merge(pull, head):
                outcome.state = "merged"
            outcome.auto_merge = True
        except KbError as failure:
            outcome.warnings.append(
                f"{pull.url} waits for a person, because auto-merge could not be turned on. {failure.message}"
            )
