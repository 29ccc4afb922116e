from pathlib import Path
from typing import TYPE_CHECKING

import click

from kb.base.errors import KbError
from kb.base.text import counted
from kb.cli import completing, options, output
from kb.cli.progress import with_progress
from kb.cli.spec.places import spec_or_file
from kb.remotes.trackers import TRACKERS, Kind

if TYPE_CHECKING:
    from kb.spec.export import Report


@click.group("export")
def command() -> None:
    """Send a spec to a tracker, or write the symbols in another tool's format."""


@command.command("codegraph")
@click.option("--out", type=Path, metavar="FILE", help="Write there, and not to .codegraph/codegraph.db.")
@click.option("--force", is_flag=True, help="Replace a file that kb did not write.")
@options.json_option
@click.pass_obj
def codegraph(folder: Path, out: Path | None, force: bool, as_json: bool) -> None:
    """Write the symbols and calls as a database for @colbymchenry/codegraph."""
    from kb.cli.call_graph import problems_as_json, warn
    from kb.index.codegraph import export_codegraph

    exported = export_codegraph(options.repository(), out and folder / out, force=force, progress=with_progress)
    warn(exported.problems)
    if as_json:
        output.print_json(
            exported._asdict() | {"path": str(exported.path), "problems": problems_as_json(exported.problems)}
        )
        return
    graph = f"{counted(exported.nodes, 'node')} and {counted(exported.edges, 'edge')}"
    output.say(f"Wrote {graph} from {counted(exported.files, 'file')} to {exported.path}.")


def _add_tracker(name: str, kind: Kind) -> None:
    what = "a spec's tasks as tickets" if kind.takes == "tasks" else "a spec as a page"

    @command.command(name, help=f"Create or update {what} in {kind.title}.")
    @click.argument("spec", shell_complete=completing.specs)
    @click.option(f"--{kind.place}", "place", help=f"{kind.place_help} Without it, the setting {name}_{kind.place}.")
    @click.option("--dry-run", is_flag=True, help="Show what would be sent. Needs no key and no network.")
    @click.option("--pending", is_flag=True, help="Export the newest version, although it is not approved.")
    @click.option("--restore", is_flag=True, help="Bring back what somebody deleted or archived.")
    @options.json_option
    def export(
        spec: str,
        place: str | None,
        dry_run: bool,
        pending: bool,
        restore: bool,
        as_json: bool,
        tasks: tuple[str, ...] = (),
    ) -> None:
        from kb.spec.export import Report, Request, export_spec
        from kb.store.store import Store

        report, request = Report(name, dry_run=dry_run), Request(spec_or_file(spec), place, tasks, pending, restore)
        try:
            export_spec(Store(options.repository()), request, report)
        except KbError as error:
            output.warn(report.warnings)
            if as_json:
                _print_json(report, error=error.message)
            raise
        output.warn(report.warnings)
        if as_json:
            _print_json(report)
        else:
            _show(report)

    if kind.takes == "tasks":
        click.option("--task", "tasks", multiple=True, metavar="ID", help="Only this task.")(export)


def _print_json(report: "Report", **more: str) -> None:
    from msgspec.structs import asdict

    output.print_json(asdict(report) | more)


def _show(report: "Report") -> None:
    if report.dry_run:
        for outcome in report.results:
            output.say(f"# {outcome.title}\n\n{outcome.text}\n")
        output.note("Nothing was sent.")
        return
    width = max(len(outcome.id) for outcome in report.results)
    for outcome in report.results:
        output.say(f"{outcome.action:<9}  {outcome.id:<{width}}  {outcome.url}".rstrip())
    for verb, count in (("Added", report.relations_added), ("Removed", report.relations_removed)):
        if count:
            output.say(f"{verb} {counted(count, 'relation')}.")


for _name, _kind in TRACKERS.items():
    _add_tracker(_name, _kind)
