import click

from kb.check.verify.dismissal import dismiss_findings, findings_named
from kb.cli import options, output
from kb.cli.pending import change_as_json
from kb.store.dismissal import NO_REASON, Dismissal, dismiss
from kb.store.selection import Selection
from kb.store.store import Store
from kb.store.transaction import Writer

_DECLINED = {
    "changed": "Kept the approved version of",
    "noted": "Kept the approved version of",
    "removed": "Kept, although its source is gone,",
}


@click.command("dismiss")
@options.selection_options
@click.option("--reason", "-m", default=NO_REASON, metavar="TEXT", help="Why. It is kept for whoever wonders later.")
@options.json_option
def command(names: tuple[str, ...], kind: tuple[str, ...], source: tuple[str, ...], reason: str, as_json: bool) -> None:
    """Refuse a record, a change or a finding for good.

    A new record is never proposed again, until `kb restore`. Dismissing an update keeps the approved version, and
    dismissing a removal keeps the record. A reviewed record with no pending change is taken off the branch.
    """
    selection = Selection(names, kind, source)
    if selection.is_everything:
        raise click.UsageError("Say what to dismiss: some IDs, --kind or --source.")
    repository = options.repository()
    findings = findings_named(Store(repository), names)
    rest, outcome = Selection([name for name in names if name not in findings], kind, source), Dismissal()
    if rest.names or not findings:
        outcome = Writer(repository).run(lambda store: dismiss(store, rest, reason))
    silenced = (
        Writer(repository).run(lambda store: dismiss_findings(store, findings.values(), reason)) if findings else []
    )
    if as_json:
        changes, ids = list(map(change_as_json, outcome.changes)), [one.id for one in silenced]
        output.print_json({"dismissed": changes, "taken_off": outcome.taken_off, "findings": ids})
        return
    for one in silenced:
        output.say(f"Dismissed {one.id}{f' on {one.branch}, where that waits for review' if one.pending else ''}.")
    for change in outcome.changes:
        output.say(f"{_DECLINED.get(change.action, 'Dismissed')} {change.id}.")
    for record_id in outcome.taken_off:
        output.say(f"Dismissed {record_id}, which had been approved.")
    if not (outcome.changes or outcome.taken_off or silenced):
        output.say("Nothing to dismiss.")
