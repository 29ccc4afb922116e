import click

from kb.base.errors import KbError
from kb.cli import options, output
from kb.cli.output import styled
from kb.cli.progress import with_progress
from kb.cli.trees import edge_line
from kb.index.scope import Scope
from kb.index.symbols import Edge
from kb.query.calls import edge_as_json
from kb.query.system.route import between_nodes, between_symbols
from kb.query.system.workspace import Workspace, open_workspace


@click.command("path")
@click.argument("start", metavar="A")
@click.argument("goal", metavar="B")
@options.scope_options
@options.json_option
def command(start: str, goal: str, pending: bool, at: str | None, as_json: bool) -> None:
    """Show the shortest way from A to B.

    Both are parts of the graph, such as services and stores, or both are functions. For a way through both
    functions and services, use `kb flow`.
    """
    with open_workspace(options.repository(), with_progress, Scope(pending, at)) as workspace:
        system = workspace.system
        problems = system.problems if system else []
        if system and system.find(start) and system.find(goal):
            edges = between_nodes(system, system.require(start), system.require(goal))
            way = "edges lead"
            found, results = edges is not None, list[object](edges or ())
            lines = [f"{styled(edge.source)} {edge_line(edge)}" for edge in edges or ()]
        else:
            calls = _between_symbols(workspace, start, goal)
            way = "direct calls lead"
            found, results = calls is not None, [edge_as_json(call) for call in calls or ()]
            lines = [_call_line(call) for call in calls or ()]
    output.warn(problems)
    if as_json:
        output.print_json({"found": found, "edges": results, "problems": problems})
    elif lines:
        click.echo("\n".join(lines))
    else:
        output.say(f"{start} is {goal} already." if found else f"No {way} from {start} to {goal}.")


def _between_symbols(workspace: Workspace, start: str, goal: str) -> list[Edge] | None:
    try:
        return between_symbols(workspace, start, goal)
    except KbError:
        # Where one of the two is in the graph, the other was probably meant to be too.
        if (system := workspace.system) and (system.find(start) or system.find(goal)):
            system.require(goal if system.find(start) else start)
        raise


def _call_line(call: Edge) -> str:
    where = styled(f"{call.source.path}:{call.lines[0]}", dim=True)
    return f"{styled(call.source.name or 'the top level')} calls {styled(call.target.name)}  {where}"
