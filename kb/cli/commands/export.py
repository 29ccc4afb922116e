from pathlib import Path

import click

from kb.base.text import counted
from kb.cli import options, output
from kb.cli.progress import with_progress


@click.group("export")
def command() -> None:
    """Write what kb knows in another tool's format."""


@command.command("codegraph")
@click.option("--out", type=Path, metavar="FILE", help="Write there, and not to .codegraph/codegraph.db.")
@click.option("--force", is_flag=True, help="Replace a file that kb did not write.")
@options.json_option
@click.pass_obj
def codegraph(folder: Path, out: Path | None, force: bool, as_json: bool) -> None:
    """Write the symbols and calls as a database for @colbymchenry/codegraph."""
    from kb.cli.call_graph import warn
    from kb.index.codegraph import export_codegraph

    exported = export_codegraph(options.repository(), out and folder / out, force=force, progress=with_progress)
    warn(exported.problems)
    if as_json:
        output.print_json(exported._asdict() | {"path": str(exported.path), "problems": [*map(str, exported.problems)]})
        return
    graph = f"{counted(exported.nodes, 'node')} and {counted(exported.edges, 'edge')}"
    output.say(f"Wrote {graph} from {counted(exported.files, 'file')} to {exported.path}.")
