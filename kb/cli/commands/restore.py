import click

from kb.cli import completing, options
from kb.cli.written import report
from kb.pipeline.restore import restore
from kb.store.transaction import Writer


@click.command("restore")
@click.argument("names", metavar="ID...", nargs=-1, required=True, shell_complete=completing.dismissed_ids)
@options.json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """Undo a dismissal.

    A record that was once approved comes back as it stood. Any other is proposed again, and so are the edges that
    were deleted from a part of the graph.
    """
    report("Restored", Writer(options.repository()).run(lambda store: restore(store, names)), as_json)
