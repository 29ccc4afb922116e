import click

from kb.cli import completing, options
from kb.cli.written import report
from kb.store.authoring import supersede
from kb.store.transaction import Writer


@click.command("supersede")
@click.argument("old", shell_complete=completing.ids)
@click.option(
    "--by", "new", required=True, metavar="NEW", help="The decision that replaces it.", shell_complete=completing.ids
)
@options.json_option
def command(old: str, new: str, as_json: bool) -> None:
    """Say that one decision replaces another.

    To write the successor as well, use `kb new TITLE --supersedes OLD`.
    """
    report("Updated", [Writer(options.repository()).run(lambda store: supersede(store, old, new))], as_json)
