"""What the commands through which a spec may become approved do afterwards."""

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.text import counted
from kb.cli import output
from kb.store.store import Store
from kb.store.transaction import Writer


def propose_decisions_of_specs(repository: Repository) -> None:
    """The command's own work is done by now, so a failure here is a warning."""
    store = Store(repository)
    reviewed = store.snapshot(store.reviewed)
    has_specs = any(path.startswith("specs/") for path in reviewed.files)
    if not (has_specs or any(one.producer == "specs" for one in reviewed.entries.values()) or "specs" in store.topics):
        return
    from kb.spec.decisions import propose_decisions

    try:
        proposed = Writer(repository).run(propose_decisions)
    except KbError as error:
        output.warn([f"The decisions of approved specs were not proposed. {error.message}"])
        return
    output.warn(proposed.problems)
    if proposed.changes:
        changes = counted(len(proposed.changes), "change")
        output.note(f"Proposed {changes} to the decisions, from approved specs. `kb review` shows what waits.")
