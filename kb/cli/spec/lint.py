import click

from kb.cli import completing, options, output
from kb.cli.spec.findings import report
from kb.cli.spec.places import spec_or_file
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.spec.checking.lint import lint_all
from kb.store.store import Store


@click.command("lint")
@click.argument("names", metavar="[SPEC|FILE]...", nargs=-1, shell_complete=completing.specs_or_files)
@click.option("--pattern", metavar="NAME", help="Hold it to this pattern, and not to the team's usual one.")
@options.json_option
def command(names: tuple[str, ...], pattern: str | None, as_json: bool) -> int:
    """Check the sections, front matter, tasks and citations of specs.

    With no name, every spec is checked. The exit status is 1 if there is an error. Open questions are warnings.
    """
    catalog = Catalog(Store(options.repository()), REVIEWED)
    output.warn([*catalog.notes, *catalog.problems])
    return report(lint_all(catalog, list(map(spec_or_file, names)), pattern), as_json, problems=catalog.problems)
