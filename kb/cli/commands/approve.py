import click

from kb.base.text import counted
from kb.cli import options, output
from kb.cli.pending import change_as_json
from kb.cli.spec.approved import propose_decisions_of_specs
from kb.store.approval import approve
from kb.store.changes import tally
from kb.store.selection import Selection
from kb.store.store import Store
from kb.store.transaction import Writer


@click.command("approve")
@options.selection_options
@click.option("--all", "everything", is_flag=True, help="Approve all that is pending.")
@options.json_option
def command(
    names: tuple[str, ...], kind: tuple[str, ...], source: tuple[str, ...], everything: bool, as_json: bool
) -> None:
    """Move pending records to the knowledge branch.

    An ID is a record's id, any unique prefix of it, or the team's own number, such as ADR-12 or orders/ADR-12.
    """
    selection = Selection(names, kind, source)
    if (selection.is_everything and not everything) or (everything and names):
        raise click.UsageError("Say what to approve: some IDs, --kind, --source, or --all.")
    repository = options.repository()
    outcome = Writer(repository).run(lambda store: approve(store, selection))
    output.warn(f"{problem}. It stays pending." for problem in outcome.problems)
    if any(change.kind == "spec" for change in outcome.changes):
        propose_decisions_of_specs(Store(repository))
    output.warn(
        f"only a model stated {change.id}, so answers leave it out. "
        f"To vouch for it, set `grounding: stated` with `kb edit {change.id}`."
        for change in outcome.changes
        if change.stays_hidden
    )
    for record_id in outcome.settled:
        output.note(f"{record_id} has no pending change.")
    if as_json:
        approved = list(map(change_as_json, outcome.changes))
        output.print_json({"approved": approved, "files": outcome.files, "problems": outcome.problems})
        return
    if outcome.changes:
        output.say(f"Approved {counted(len(outcome.changes), 'record')}: {tally(outcome.changes)}.")
    if outcome.files:
        output.say(f"Approved the changes to {', '.join(outcome.files)}.")
    if not (outcome.changes or outcome.files):
        output.say("Nothing to approve.")
