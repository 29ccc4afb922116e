import click

from kb.cli import call_graph, options, output
from kb.cli.progress import with_progress
from kb.query.calls import edge_as_json
from kb.query.checkouts import open_checkouts, qualified


@click.command("calls")
@call_graph.guesses_option
@options.json_option
def command(guesses: bool, as_json: bool) -> None:
    """List every call between the functions of the working tree, and of linked checkouts."""
    with open_checkouts(options.repository(), with_progress) as checkouts:
        edges = [(each.name, edge) for each in checkouts for edge in each.symbols.calls(guesses=guesses)]
        problems = checkouts.own.symbols.problems()
    if as_json:
        results = [edge_as_json(edge) | {"repo": repo} for repo, edge in edges]
        output.print_json({"edges": results, "problems": call_graph.problems_as_json(problems)})
        return
    call_graph.warn(problems)
    lines = (qualified(repo, call_graph.described(edge)) for repo, edge in edges)
    output.say("\n".join(lines) or "No calls were found.")
