import click
from msgspec.structs import asdict

from kb.cli import options, output
from kb.cli.output import styled
from kb.cli.trees import Branch, edge_line, flags, leaves, print_tree, section
from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.query.system.graph import System
from kb.query.system.pictures import as_dot, as_mermaid
from kb.query.system.view import EdgeView, GraphView, NodeView, view
from kb.records.vocabulary import NODE_KINDS
from kb.store.store import Store

_PICTURES = {"mermaid": as_mermaid, "dot": as_dot}


@click.command("graph")
@click.argument("name", metavar="[SERVICE]", required=False)
@click.option("--format", "form", type=options.choice(("tree", "json", *_PICTURES)), default="tree", show_default=True)
@click.option(
    "--kind", type=options.choice(NODE_KINDS), multiple=True, metavar="KIND", help=f"{', '.join(NODE_KINDS)}."
)
@click.option("--depth", type=click.IntRange(1, 100), default=1, metavar="N", help="How many edges to go from SERVICE.")
@options.scope_options
@options.json_option
def command(
    name: str | None, form: str, kind: tuple[str, ...], depth: int, pending: bool, at: str | None, as_json: bool
) -> None:
    """Show the services, stores and queues, and what joins them.

    With a name, shows that part in full, with the evidence for each edge. Cloud resources, tables and packages are
    shown by name or with --kind.
    """
    system = System(Catalog(Store(options.repository()), Scope(pending, at)))
    focus = system.require(name) if name else None
    graph = view(system, focus, kind, depth)
    output.warn([*graph.problems, *system.catalog.notes])
    if not graph.nodes and not at:
        output.note("The reviewed graph has nothing of that kind. `kb scan` proposes it, and --pending shows that.")
    if as_json or form == "json":
        output.print_json(asdict(graph))
    elif form in _PICTURES:
        output.say(_PICTURES[form](graph))
    else:
        for node in sorted(graph.nodes, key=lambda node: NODE_KINDS.index(node.kind)):
            if focus and node.id == focus.id:
                print_tree(_in_full(system, graph, node))
            elif depth > 1 or not focus:
                print_tree(Branch(_heading(node), [Branch(edge_line(e)) for e in graph.edges if e.source == node.name]))


def _heading(node: NodeView) -> str:
    place = ":".join(filter(None, [node.repo, node.folder]))
    facts = " · ".join(filter(None, [node.kind, node.technology, place]))
    return f"{styled(node.name, bold=True)}  {styled(facts, dim=True)}{flags(stale=node.stale, pending=node.pending)}"


def _in_full(system: System, graph: GraphView, node: NodeView) -> Branch:
    decisions = [system.catalog.summaries[record_id] for record_id in node.decisions]
    return Branch(
        _heading(node),
        [
            *(_with_evidence(edge, incoming=False) for edge in graph.edges if edge.source == node.name),
            *(_with_evidence(edge, incoming=True) for edge in graph.edges if edge.to == node.name != edge.source),
            *section("decisions", leaves([f"{one.title} ({one.status}, {one.id})" for one in decisions])),
            *section("endpoints", leaves(node.endpoints)),
            *section("columns", leaves(node.columns)),
            *section("dependencies", leaves(node.dependencies)),
            *section("tools", leaves(node.tools)),
            *section("declared in", leaves([f"{item}  {item.text}" for item in node.evidence])),
        ],
    )


def _with_evidence(edge: EdgeView, *, incoming: bool) -> Branch:
    through = [f"through {', '.join(edge.through)}"] if edge.through else []
    evidence = [Branch(f"{styled(item, dim=True)}  {styled(item.text)}") for item in edge.evidence]
    return Branch(edge_line(edge, incoming=incoming, cited=not evidence), [*leaves(through), *evidence])
