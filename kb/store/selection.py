"""Picks out the pending changes that a reviewer means."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from kb.base.errors import KbError
from kb.base.patterns import compile_patterns
from kb.records.ids import resolve
from kb.store.changes import Change
from kb.store.desk import known_in
from kb.store.proposal import Proposal
from kb.store.snapshot import Snapshot


@dataclass(frozen=True)
class Selection:
    """Names pick records, and `kinds` and `sources` narrow them. With no names, they narrow all that is pending."""

    names: Sequence[str] = ()
    kinds: Sequence[str] = ()
    sources: Sequence[str] = ()

    @property
    def is_everything(self) -> bool:
        return not (self.names or self.kinds or self.sources)


@dataclass
class Selected:
    pending: list[Change] = field(default_factory=list)
    # Named records that have no pending change.
    settled: list[str] = field(default_factory=list)
    named: set[str] = field(default_factory=set)


def select(selection: Selection, reviewed: Snapshot, proposals: Sequence[Proposal]) -> Selected:
    pending = [change for proposal in proposals for change in proposal.changes]
    selected = Selected()
    if selection.names:
        known = {one.id: one for dismissed in (True, False) for one in known_in([reviewed], dismissed=dismissed)}
        known |= {change.id: change.known_as for change in pending}
        selected.named = {resolve(name, known.values()) for name in selection.names}
        selected.settled = sorted(selected.named - {change.id for change in pending})
        pending = [change for change in pending if change.id in selected.named]
    sources = compile_patterns(selection.sources) if selection.sources else None
    selected.pending = [change for change in pending if _passes(change, selection.kinds, sources)]
    if pending and not selected.pending:
        raise KbError("No pending change is of that kind or from that source.", "`kb review --list` shows what waits.")
    return selected


def _passes(change: Change, kinds: Sequence[str], sources: GitIgnoreSpec | None) -> bool:
    if kinds and change.kind not in kinds:
        return False
    return sources is None or (change.source is not None and sources.match_file(change.source.path))
