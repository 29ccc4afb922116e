from typing import Any

import click
from msgspec.structs import asdict

from kb.agents.runtime import open_runtime
from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.base.text import counted
from kb.check.verify.corroboration import Corroboration, Found, corroborate
from kb.check.verify.verifying import verify
from kb.cli import options, output
from kb.cli.failures import COULD_NOT_RUN, FINDINGS
from kb.cli.findings import print_report
from kb.cli.pending import change_as_json, next_step
from kb.cli.progress import with_progress
from kb.cli.spending import print_usage, spending_options, usage_json
from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.store.store import Store
from kb.store.transaction import Writer


@click.command("verify")
@click.option("--pending", is_flag=True, help="Add records that are not reviewed yet.")
@click.option("--dismissed", is_flag=True, help="Also show the findings that were dismissed, with the reasons.")
@click.option("--no-propose", is_flag=True, help="Only report, and propose no links to the graph.")
@spending_options
@options.json_option
def command(pending: bool, dismissed: bool, no_propose: bool, no_model: bool, as_json: bool, **spending: Any) -> int:
    """Hold the decisions against the code, and against each other.

    Reports drift, conflicts, likely duplicates and doubtful records, and exits with 1 if there are any. Records that
    the graph bears out are proposed as corroborated.
    """
    repository, dry = options.repository(), spending["dry_run"]
    catalog = Catalog(Store(repository, dry=dry), Scope(pending))
    runtime = None if no_model else open_runtime(repository, command="verify", **spending)
    report = verify(catalog, runtime, with_progress)
    # Proposing reads the records for itself, and a second copy would double the memory.
    del catalog
    links = None if dry or no_propose else _propose(repository, report.notes)
    output.warn([*report.problems, *report.notes])
    if as_json:
        listed = [asdict(finding) | {"reason": reason} for finding, reason in report.dismissed]
        output.print_json(
            {
                "findings": report.findings,
                **({"dismissed": listed} if dismissed else {}),
                "suggestions": report.suggestions,
                "changed": bool(links and links.changed),
                "changes": [change_as_json(change) for change in links.changes] if links else [],
                "problems": report.problems,
                "notes": report.notes,
                "usage": usage_json(runtime),
            }
        )
    else:
        print_report(report, with_dismissed=dismissed)
        if links and links.changes:
            output.say(f"On {links.proposal.branch}: links to the graph for {counted(len(links.changes), 'record')}.")
            output.say(next_step(links.proposal.store))
    print_usage(runtime)
    if report.findings:
        return FINDINGS
    return COULD_NOT_RUN if runtime and runtime.usage.stopped else 0


def _propose(repository: Repository, notes: list[str]) -> Corroboration | None:
    """A clone that cannot write, such as one with no identity in CI, still gets its findings."""
    found: Found = {}

    def saved(store: Store) -> Corroboration:
        links = corroborate(store, found)
        links.proposal.save()
        return links

    try:
        links = corroborate(Store(repository, dry=True), found)
        if links.changed:
            del links
            links = Writer(repository).run(saved)
    except (KbError, OSError) as error:
        notes.append(f"No links to the graph were proposed: {error}")
        return None
    if links.held:
        notes.append(f"No links to the graph were proposed, because {links.held}.")
    return links
