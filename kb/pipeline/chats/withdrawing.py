"""Takes out of the proposal what no longer has a reason to wait there. What a person has touched stays."""

from collections.abc import Sequence

from kb.pipeline.chats.findings import Reading
from kb.records.types import LedgerEntry
from kb.store.judgement import is_as_extracted, shows_judgement
from kb.store.proposal import Proposal
from kb.store.snapshot import Unit


def withdrawn_from(proposal: Proposal, readings: Sequence[Reading]) -> dict[str, Unit]:
    """By id, the units as they were before. Their turns were rewound, or a colleague's wording of them was reviewed."""
    live = {turn for reading in readings for turn in reading.acts}
    rewound = {turn for reading in readings for turn in reading.rewound} - live
    reviewed, shelf = proposal.reviewed, proposal.reviewed.shelf
    settled = {origin for entry in reviewed.entries.values() for origin in _origins(entry)}
    withdrawn = {}
    for change in proposal.changes:
        entry, old = proposal.proposed.entries.get(change.id), reviewed.entries.get(change.id)
        if not (entry and change.after.record) or change.id in proposal.proposed.broken:
            continue
        added = set(entry.turns) - set(old.turns if old else ())
        if change.before.absent:
            is_void = bool(added and added <= rewound) or bool(_origins(entry) & settled)
            if is_void and is_as_extracted(shelf, change.after):
                withdrawn[change.id] = Unit()
        elif added and added <= rewound and not shows_judgement(shelf, change.before, change.after):
            withdrawn[change.id] = change.before
    return withdrawn


def _origins(entry: LedgerEntry) -> set[tuple[str, str]]:
    """The end of an id comes from the turn and the quote, however the title before it is worded."""
    return {(turn, entry.id.rpartition("-")[2]) for turn in entry.turns}
