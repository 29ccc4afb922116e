import click

from kb.cli import options, output
from kb.cli.output import styled
from kb.cli.progress import with_progress
from kb.cli.trees import Branch, print_tree
from kb.index.scope import Scope
from kb.query.system.flow import Step, flow
from kb.query.system.workspace import open_workspace


@click.command("flow")
@click.argument("words", metavar="ENDPOINT", nargs=-1, required=True)
@click.option("--service", metavar="NAME", help="The service that serves it, if several do.")
@click.option("--depth", type=click.IntRange(0, 50), default=6, metavar="N", help="Calls to follow in each service.")
@click.option("--all", "every_call", is_flag=True, help="Also show calls that lead to no store or service.")
@options.scope_options
@options.json_option
def command(
    words: tuple[str, ...],
    service: str | None,
    depth: int,
    every_call: bool,
    pending: bool,
    at: str | None,
    as_json: bool,
) -> None:
    """Follow a request from its route to stores and other services.

    ENDPOINT is a route such as "POST /orders", a path alone, or an RPC's name.
    """
    with open_workspace(options.repository(), with_progress, Scope(pending, at)) as workspace:
        root = flow(workspace, " ".join(words), service, depth, every_call=every_call)
        problems = workspace.require_system().problems
    output.warn(problems)
    if as_json:
        output.print_json({"flow": root, "problems": problems})
    else:
        print_tree(_branch(root))


def _branch(step: Step) -> Branch:
    name = styled(step.name, bold=step.kind == "endpoint", fg="cyan" if step.kind == "edge" else None)
    where = ":".join(map(str, filter(None, [step.repo, step.path, step.line]))) if step.path else step.service
    note = styled(f"  ({step.note})") if step.note else ""
    return Branch(f"{name}  {styled(where, dim=True)}{note}", [_branch(inner) for inner in step.steps])
