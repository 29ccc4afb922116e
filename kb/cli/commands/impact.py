from typing import Any

import click
import msgspec

from kb.cli import completing, options, output
from kb.cli.output import styled
from kb.cli.progress import with_progress
from kb.cli.trees import Branch, flags, leaves, print_tree, section
from kb.index.scope import Scope
from kb.query.calls import Step, edge_as_json
from kb.query.system.impact import Impact, impact
from kb.query.system.workspace import open_workspace
from kb.records.summary import Summary

_SHOWN = 20


@click.command("impact")
@click.argument("target", metavar="PATH|SYMBOL|NODE", shell_complete=completing.files)
@click.option("--depth", type=click.IntRange(1, 50), default=3, metavar="N", help="Callers of callers to follow.")
@options.scope_options
@options.json_option
@click.pass_context
def command(context: click.Context, target: str, depth: int, pending: bool, at: str | None, as_json: bool) -> None:
    """Show what a change to a file or a function would touch.

    That is its callers, the services concerned, the files that change with it in git's history, and the decisions.
    For a service, store or queue of the graph, it is the services that lean on it.
    """
    with open_workspace(options.repository(), with_progress, Scope(pending, at)) as workspace:
        result = impact(workspace, target, context.obj, depth)
        problems = workspace.system.problems if workspace.system else []
    output.warn(problems)
    if workspace.system is None:
        output.note("Services and decisions are left out until `kb scan` has run.")
    if as_json:
        output.print_json(_as_json(result) | {"problems": problems})
        return
    branches = [
        *section("decisions", _first([_decision(*pair) for pair in result.decisions])),
        *section("services", leaves([f"{name} ({why})" for name, why in result.services])),
        *section("callers", _first([_caller(step) for step in result.callers])),
        *section("imported by", _first(leaves(result.importers))),
        *section(
            "changes with", leaves([f"{one.path} ({one.together} of {one.of} commits)" for one in result.coupled])
        ),
    ]
    print_tree(
        Branch(
            styled(f"{target} in {result.repo}" if result.repo else target, bold=True),
            branches or leaves(["nothing else is known to depend on it"]),
        )
    )


def _as_json(result: Impact) -> dict[str, Any]:
    return result._asdict() | {
        "callers": [edge_as_json(step.edge) | {"depth": step.depth} for step in result.callers],
        "services": [{"name": name, "reason": why} for name, why in result.services],
        "coupled": [file._asdict() for file in result.coupled],
        "decisions": [msgspec.to_builtins(summary) | {"reason": why} for summary, why in result.decisions],
    }


def _decision(summary: Summary, why: str) -> Branch:
    facts = styled(f"{summary.status} · {why} · {summary.id}", dim=True)
    return Branch(f"{styled(summary.title)}  {facts}{flags(retired=not summary.current)}")


def _caller(step: Step) -> Branch:
    source, target = step.edge.source, step.edge.target
    where = styled(f"{source.path}:{step.edge.lines[0]}", dim=True)
    return Branch(f"{styled(source.name or 'the top level')} → {styled(target.name)}  {where}")


def _first(branches: list[Branch]) -> list[Branch]:
    more = [f"and {len(branches) - _SHOWN:,} more, which --json lists"] if len(branches) > _SHOWN else []
    return [*branches[:_SHOWN], *leaves(more)]
