"""The scan: decision documents in, a proposal out."""

from collections.abc import Collection
from dataclasses import dataclass, field

from kb.base.errors import KbError
from kb.base.progress import Progress, silently
from kb.pipeline.extraction import Extraction, extract
from kb.pipeline.reconcile import Reconciliation
from kb.records import layout
from kb.records.parsing import write_yaml
from kb.records.types import Problem
from kb.sources.documents import EXTRACTOR_VERSION
from kb.store.marks import mark_of, reason_to_hold
from kb.store.proposal import Proposal
from kb.store.store import Store
from kb.store.validation import misspelt_settings

TOPIC = layout.DECISIONS


@dataclass
class Scan:
    commit: str
    proposal: Proposal
    found: Extraction | None = None
    # Whether the proposal differs from what it was before this scan.
    changed: bool = False
    # Why nothing was read.
    held: str | None = None
    warnings: list[Problem] = field(default_factory=list)


def scan(store: Store, progress: Progress = silently, *, force: bool = False, restore: Collection[str] = ()) -> Scan:
    commit = store.require_source_tip()
    proposal = Proposal(store, TOPIC)
    proposal.require_agreement()
    mark = mark_of(store, commit, EXTRACTOR_VERSION)
    if not force and (held := reason_to_hold(store, proposal.proposed.mark(TOPIC), mark)):
        result = Scan(commit, proposal, held=held)
    else:
        result = _propose(store, proposal, commit, restore, progress)
    if result.changed:
        proposal.amend({layout.mark_path(TOPIC): store.objects.write(write_yaml(mark))})
    proposal.save()
    return result


def preview(store: Store, revision: str, progress: Progress = silently) -> Scan:
    """What a scan of any commit would propose. `store` must be dry."""
    commit = store.repository.commit_of(revision)
    if commit is None:
        store.require_source_tip()
        raise KbError(f"{revision!r} is not a commit.")
    return _propose(store, Proposal(store, TOPIC), commit, (), progress)


def _propose(store: Store, proposal: Proposal, commit: str, restore: Collection[str], progress: Progress) -> Scan:
    found = extract(store, commit, progress)
    reconciled = Reconciliation(proposal, found, restore, progress)
    proposal.amend(reconciled.changes)
    found.skipped += reconciled.dismissed
    warnings = [*(misspelt_settings(proposal.reviewed) if store.tip else ()), *found.warnings, *reconciled.warnings]
    return Scan(commit, proposal, found, bool(reconciled.changes), warnings=warnings)
