"""What the commands through which a spec may become approved do afterwards."""

from kb.base.errors import KbError
from kb.base.text import counted
from kb.cli import output
from kb.spec import approved
from kb.store.store import Store


def propose_decisions_of_specs(store: Store) -> None:
    """The command's own work is done by now, so a failure here is a warning."""
    try:
        changes, problems = approved.propose_decisions_of_specs(store)
    except KbError as error:
        output.warn([f"The decisions of approved specs were not proposed. {error.message}"])
        return
    output.warn(problems)
    if changes:
        amount = counted(len(changes), "change")
        output.note(f"Proposed {amount} to the decisions, from approved specs. `kb review` shows what waits.")
