import click

from kb.cli import call_graph, options, output
from kb.cli.progress import with_progress
from kb.index.symbols import open_symbols
from kb.query.calls import edge_as_json


@click.command("calls")
@call_graph.guesses_option
@options.json_option
def command(guesses: bool, as_json: bool) -> None:
    """List every call between the functions of the working tree."""
    with open_symbols(options.repository(), with_progress) as index:
        edges, problems = index.calls(guesses=guesses), index.problems()
    if as_json:
        output.print_json({"edges": list(map(edge_as_json, edges)), "problems": list(map(str, problems))})
        return
    call_graph.warn(problems)
    output.say("\n".join(map(call_graph.described, edges)) or "No calls were found.")
