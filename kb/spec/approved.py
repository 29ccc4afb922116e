"""What follows once a spec may have become approved. Without specs this loads next to nothing."""

from collections.abc import Sequence

from kb.records.types import Problem
from kb.store.changes import Change
from kb.store.store import Store
from kb.store.transaction import Writer


def propose_decisions_of_specs(store: Store) -> tuple[Sequence[Change], Sequence[Problem]]:
    """Gives the changes that it added to the proposal, and the specs that it could not read."""
    reviewed = store.snapshot(store.reviewed)
    has_specs = any(path.startswith("specs/") for path in reviewed.files)
    if not (has_specs or any(one.producer == "specs" for one in reviewed.entries.values()) or "specs" in store.topics):
        return (), ()
    from kb.spec.decisions import propose_decisions

    proposed = Writer(store.repository).run(propose_decisions)
    return proposed.changes, proposed.problems
