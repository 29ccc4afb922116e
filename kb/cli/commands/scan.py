import click

from kb.base.text import counted
from kb.cli import options, output
from kb.cli.pending import change_as_json, next_step, print_changes
from kb.cli.progress import with_progress
from kb.pipeline.scan import Scan, preview, scan
from kb.store.changes import tally
from kb.store.setup import Start
from kb.store.store import Store
from kb.store.transaction import Writer

_CHANGES_SHOWN = 10


@click.command("scan")
@click.option(
    "--preview",
    "revision",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REV]",
    help="Show what a scan of REV (default HEAD) would propose, and write nothing.",
)
@click.option("--verbose", "-v", is_flag=True, help="Say which documents were skipped and why, and list every change.")
@click.option("--force", is_flag=True, help="Scan although the last scan seems to be newer.")
@options.offline_option
@options.json_option
def command(revision: str | None, verbose: bool, force: bool, offline: bool, as_json: bool) -> None:
    """Find the decision documents, and propose their records.

    Reads the tip of the source branch, never uncommitted files, and sets up the knowledge branch if need be.
    """
    repository = options.repository()
    trial = revision is not None
    if revision is not None:
        result = preview(Store(repository, dry=True), revision, with_progress)
    else:
        writer = Writer(repository, Start(offline))
        result = writer.run(lambda store: scan(store, with_progress, force=force))
        output.warn(writer.prepared.warnings)
    proposal, found = result.proposal, result.found
    problems = [*proposal.proposed.problems, *(found.unreadable if found else ())]
    output.warn(problems)
    if verbose:
        output.warn(result.warnings)
    else:
        output.warn_briefly(result.warnings, "`kb scan --verbose` shows them all.")
    if result.held:
        output.warn([f"Nothing was proposed, because {result.held}."])
    if as_json:
        output.print_json(
            {
                "commit": result.commit,
                "branch": None if trial or proposal.is_empty else proposal.branch,
                "changed": result.changed,
                "held": result.held,
                "changes": [change_as_json(change) for change in proposal.changes],
                "skipped": found.skipped if found else [],
                "warnings": result.warnings,
                "problems": problems,
            }
        )
    else:
        _print_report(result, trial=trial, verbose=verbose)


def _print_report(result: Scan, *, trial: bool, verbose: bool) -> None:
    proposal, found, store = result.proposal, result.found, result.proposal.store
    if found:
        for skipped in found.skipped if verbose else ():
            output.say(f"skipped {skipped}")
        branch = "" if trial or not store.source_branch else f"{store.source_branch} at "
        decisions, documents = counted(len(found.decisions), "decision"), counted(found.documents, "document")
        output.say(f"Found {decisions} in {documents}, on {branch}{result.commit[:12]}.")
        if not found.decisions:
            output.say("kb reads committed Markdown, reStructuredText and AsciiDoc. `--verbose` says what it skipped.")
            output.say("`kb config include PATTERN` names documents that it missed, and `kb new` writes a decision.")
    if not proposal.changes:
        output.say("Nothing to review.")
        return
    where = "A scan would propose" if trial else f"On {proposal.branch}"
    output.say(f"{where}: {tally(proposal.changes)}.")
    print_changes(proposal.changes, None if verbose or trial else _CHANGES_SHOWN)
    output.say("Nothing was written." if trial else next_step(store))
