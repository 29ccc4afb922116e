"""What each pass of a scan is given, and gives back."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from kb.base.progress import Progress
from kb.records.types import Mark, Problem
from kb.store.objects import Changes, Files
from kb.store.proposal import Proposal
from kb.store.snapshot import Snapshot, Unit


class Task(NamedTuple):
    proposal: Proposal
    commit: str
    files: Files
    # Dismissals to lift.
    restore: Collection[str]
    progress: Progress
    # The last scan, which this one must not fall behind. None if it may.
    last: Mark | None = None


@dataclass
class Result:
    # What turns the proposal into what the sources call for.
    changes: Changes = field(default_factory=dict)
    # How many of each thing were found, by its name.
    counts: dict[str, int] = field(default_factory=dict)
    skipped: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    unreadable: list[Problem] = field(default_factory=list)
    linked: dict[str, Mark] = field(default_factory=dict)


class Pass(NamedTuple):
    topic: str
    version: int
    run: Callable[[Task], Result]


def without_pending_removals(proposal: Proposal) -> Snapshot:
    """Each scan decides anew what to remove, since a source that was gone may be back."""
    returned: Changes = {}
    for record_id in proposal.reviewed.entries.keys() - proposal.proposed.units.keys():
        returned |= Unit().changes_to(proposal.reviewed.unit(record_id))
    return proposal.proposed.changed(returned)


def changes_for(proposal: Proposal, wanted: dict[str, Unit]) -> Changes:
    changes: Changes = {}
    for record_id, unit in wanted.items():
        if unit != (proposed := proposal.proposed.unit(record_id)):
            changes |= proposed.changes_to(unit)
    return changes
