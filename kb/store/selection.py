"""Picks out the pending changes that a reviewer means."""

from collections.abc import Sequence
from dataclasses import dataclass

from pathspec import GitIgnoreSpec

from kb.base.errors import KbError
from kb.base.patterns import compile_patterns
from kb.records.ids import resolve
from kb.store.changes import Change
from kb.store.proposal import Proposal, proposals
from kb.store.snapshot import Unit
from kb.store.store import Store


@dataclass(frozen=True)
class Selection:
    """Names pick records, and `kinds` and `sources` narrow them. With no names, they narrow all that is pending."""

    names: Sequence[str] = ()
    kinds: Sequence[str] = ()
    sources: Sequence[str] = ()
    # What the reviewer of one record was shown, which must still be what is pending.
    seen: Unit | None = None

    @property
    def is_everything(self) -> bool:
        return not (self.names or self.kinds or self.sources)


@dataclass
class Selected:
    pending: list[Change]
    # Named records that have no pending change.
    settled: list[str]
    named: set[str]
    seen: Unit | None

    def among(self, proposal: Proposal) -> list[Change]:
        wanted = {change.id for change in self.pending if change.topic == proposal.topic}
        chosen = [change for change in proposal.changes if change.id in wanted]
        if wanted:
            self.require_as_seen(chosen)
        return chosen

    def require_as_seen(self, changes: list[Change]) -> None:
        if self.seen and [change.after for change in changes] != [self.seen]:
            raise KbError("The record changed while you were reading it.", "Skip it, and run `kb review` again.")


def select(store: Store, selection: Selection) -> Selected:
    reviewed = store.snapshot(store.require_tip())
    candidates = [change for proposal in proposals(store) for change in proposal.changes]
    named = set()
    if selection.names:
        known = {record_id: reviewed.known_as(record_id) for record_id in reviewed.units}
        known |= {change.id: change.known_as for change in candidates}
        named = {resolve(name, known.values()) for name in selection.names}
        candidates = [change for change in candidates if change.id in named]
        unchanged = sorted(named - {change.id for change in candidates})
        candidates += [Change(record_id, "", reviewed, reviewed) for record_id in unchanged]
    sources = compile_patterns(selection.sources) if selection.sources else None
    passing = [change for change in candidates if _passes(change, selection.kinds, sources)]
    if named and not passing:
        raise KbError("No pending change is of that kind or from that source.", "`kb review --list` shows what waits.")
    selected = Selected([c for c in passing if c.topic], [c.id for c in passing if not c.topic], named, selection.seen)
    selected.require_as_seen(selected.pending)
    return selected


def _passes(change: Change, kinds: Sequence[str], sources: GitIgnoreSpec | None) -> bool:
    if kinds and change.kind not in kinds:
        return False
    return sources is None or (change.source is not None and sources.match_file(change.source.path))
