import click

from kb.agents.runtime import open_runtime
from kb.base.text import counted
from kb.check.verify.finding import Finding
from kb.check.verify.verifying import verify
from kb.cli import options, output
from kb.cli.output import styled
from kb.cli.progress import with_progress
from kb.cli.spending import print_usage, spending_options, usage_json
from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.store.store import Store


@click.command("verify")
@click.option("--pending", is_flag=True, help="Add records that are not reviewed yet.")
@spending_options
@options.json_option
def command(pending: bool, dry_run: bool, max_cost: float | None, no_model: bool, as_json: bool) -> int:
    """Hold the decisions against the code, and against each other."""
    repository = options.repository()
    catalog = Catalog(Store(repository, dry=dry_run), Scope(pending))
    runtime = None if no_model else open_runtime(repository, command="verify", dry_run=dry_run, max_cost=max_cost)
    report = verify(catalog, runtime, with_progress)
    output.warn([*report.problems, *report.notes])
    if as_json:
        output.print_json({"findings": report.findings, "problems": report.problems, "usage": usage_json(runtime)})
    else:
        for finding in report.findings:
            _print_finding(finding)
        output.say(f"{counted(len(report.findings), 'finding')}.")
        print_usage(runtime)
    return int(bool(report.findings))


def _print_finding(finding: Finding) -> None:
    click.echo(f"{styled(finding.id, fg='yellow')}  {styled(finding.message, bold=True)}")
