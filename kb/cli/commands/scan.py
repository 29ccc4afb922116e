import click

from kb.base.text import counted
from kb.cli import options, output
from kb.cli.pending import change_as_json, next_step, print_changes
from kb.cli.progress import with_progress
from kb.cli.spec.approved import propose_decisions_of_specs
from kb.pipeline.scan import Scan, preview, scan
from kb.records import layout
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
    """Find the decisions, the system's graph and the documents' patterns, and propose them.

    Reads the tip of the source branch, never uncommitted files, and sets up the knowledge branch if need be.
    """
    repository = options.repository()
    trial = revision is not None
    if revision is not None:
        result = preview(Store(repository, dry=True), revision, with_progress)
    else:
        result = Writer(repository, Start(offline)).run(lambda store: scan(store, with_progress, force=force))
        propose_decisions_of_specs(result.store)
    if verbose:
        output.warn([*result.problems, *result.warnings])
    else:
        broken = [problem for proposal in result.proposals.values() for problem in proposal.proposed.problems]
        output.warn(dict.fromkeys(broken))
        others = [problem for problem in (*result.problems, *result.warnings) if problem not in broken]
        output.warn_briefly(others, "`kb scan --verbose` shows them all.")
    if result.held:
        output.warn([f"Nothing was proposed, because {result.held}."])
    if as_json:
        output.print_json(
            {
                "commit": result.commit,
                "branches": [one.branch for one in result.proposals.values() if not (trial or one.is_empty)],
                "changed": any(each.changes for each in result.results.values()),
                "held": result.held,
                "changes": [change_as_json(change) for change in result.changes],
                "skipped": [skipped for each in result.results.values() for skipped in each.skipped],
                "warnings": list(map(str, result.warnings)),
                "problems": result.problems,
            }
        )
    else:
        _print_findings(result, trial=trial, verbose=verbose)
        _print_proposals(result, trial=trial, verbose=verbose)


def _print_findings(result: Scan, *, trial: bool, verbose: bool) -> None:
    if found := result.results.get(layout.DECISIONS):
        for skipped in found.skipped if verbose else ():
            output.say(f"skipped {skipped}")
        branch = "" if trial or not result.store.source_branch else f"{result.store.source_branch} at "
        decisions, documents = (counted(count, name) for name, count in found.counts.items())
        output.say(f"Found {decisions} in {documents}, on {branch}{result.commit[:12]}.")
        if not found.counts["decision"]:
            output.say("kb reads committed Markdown, reStructuredText and AsciiDoc. `--verbose` says what it skipped.")
            output.say("`kb config include PATTERN` names documents that it missed, and `kb new` writes a decision.")
    if (graph := result.results.get(layout.GRAPH)) and graph.counts:
        output.say(f"Found a graph of {', '.join(counted(count, name) for name, count in graph.counts.items())}.")


def _print_proposals(result: Scan, *, trial: bool, verbose: bool) -> None:
    if not result.changes:
        output.say("Nothing to review.")
        return
    for proposal in result.proposals.values():
        if proposal.changes:
            where = f"For {proposal.topic}, a scan would propose" if trial else f"On {proposal.branch}"
            output.say(f"{where}: {tally(proposal.changes)}.")
            print_changes(proposal.changes, None if verbose or trial else _CHANGES_SHOWN)
    output.say("Nothing was written." if trial else next_step(result.store))
