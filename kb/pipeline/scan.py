"""The scan: documents, code and deployment files in, a proposal for each topic out."""

from collections.abc import Collection
from dataclasses import dataclass, field

from kb.base.errors import KbError
from kb.base.progress import Progress, silently
from kb.pipeline.decisions import DECISIONS
from kb.pipeline.graph import GRAPH
from kb.pipeline.passes import Result, Task
from kb.pipeline.patterns import PATTERNS
from kb.records import layout
from kb.records.parsing import write_yaml
from kb.records.types import Problem
from kb.store.changes import Change
from kb.store.marks import mark_of, reason_to_hold
from kb.store.proposal import Proposal
from kb.store.store import Store
from kb.store.validation import misspelt_settings

PASSES = (DECISIONS, GRAPH, PATTERNS)


@dataclass
class Scan:
    store: Store
    commit: str
    # Both by topic. A pass that was held has a proposal, and no result.
    proposals: dict[str, Proposal]
    results: dict[str, Result] = field(default_factory=dict)
    # Why a pass read nothing.
    held: str | None = None

    @property
    def changes(self) -> list[Change]:
        return [change for proposal in self.proposals.values() for change in proposal.changes]

    @property
    def problems(self) -> list[Problem]:
        broken = (problem for proposal in self.proposals.values() for problem in proposal.proposed.problems)
        return list(dict.fromkeys([*broken, *(one for result in self.results.values() for one in result.unreadable)]))

    @property
    def warnings(self) -> list[Problem]:
        misspelt = misspelt_settings(self.store.snapshot(self.store.tip)) if self.store.tip else ()
        return [*misspelt, *(warning for result in self.results.values() for warning in result.warnings)]


def scan(store: Store, progress: Progress = silently, *, force: bool = False, restore: Collection[str] = ()) -> Scan:
    done = _begin(store, store.require_source_tip())
    for proposal in done.proposals.values():
        proposal.require_agreement()
    files = store.objects.files(done.commit)
    for topic, version, run in PASSES:
        proposal, mark = done.proposals[topic], mark_of(store, done.commit, version)
        # A mark moves only with a change, so another topic's may be the one that shows this clone to be behind.
        last_marks = [other.proposed.mark(other.topic) for other in done.proposals.values()]
        last = None if force else proposal.proposed.mark(topic)
        if held := None if force else reason_to_hold(store, last, last_marks, mark):
            done.held = held
        else:
            done.results[topic] = result = run(Task(proposal, done.commit, files, restore, progress, last))
            if result.changes:
                mark.linked = result.linked
                proposal.amend(result.changes | {layout.mark_path(topic): store.objects.write(write_yaml(mark))})
        proposal.save()
    return done


def preview(store: Store, revision: str, progress: Progress = silently) -> Scan:
    """What a scan of any commit would propose. `store` must be dry."""
    commit = store.repository.commit_of(revision)
    if commit is None:
        store.require_source_tip()
        raise KbError(f"{revision!r} is not a commit.")
    done, files = _begin(store, commit), store.objects.files(commit)
    for topic, _, run in PASSES:
        done.results[topic] = run(Task(done.proposals[topic], commit, files, (), progress))
        done.proposals[topic].amend(done.results[topic].changes)
    return done


def _begin(store: Store, commit: str) -> Scan:
    return Scan(store, commit, {each.topic: Proposal(store, each.topic) for each in PASSES})
