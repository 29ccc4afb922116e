"""A part of the graph, with all that a reader is told about it."""

from collections.abc import Sequence

from msgspec import Struct, field

from kb.query.system.evidence import Located, Locator, is_stale
from kb.query.system.graph import Link, System
from kb.records.graph import Node
from kb.records.summary import Summary
from kb.records.types import Problem
from kb.records.vocabulary import SYSTEM_KINDS


class EdgeView(Struct, kw_only=True):
    source: str = field(name="from")
    to: str
    kind: str
    topics: tuple[str, ...]
    through: tuple[str, ...]
    evidence: list[Located]
    stale: bool
    pending: bool


class NodeView(Struct, kw_only=True):
    name: str
    kind: str
    id: str
    # On the knowledge branch. None for a linked repository's node, and for one that only an edge names.
    file: str | None
    repo: str | None
    technology: str | None
    folder: str | None
    aliases: tuple[str, ...]
    endpoints: list[str]
    columns: tuple[str, ...]
    dependencies: tuple[str, ...]
    tools: tuple[str, ...]
    decisions: list[str]
    evidence: list[Located]
    stale: bool
    pending: bool


class GraphView(Struct):
    nodes: list[NodeView]
    edges: list[EdgeView]
    problems: list[Problem]


def view(system: System, focus: Node | None, kinds: Sequence[str] = (), depth: int = 1) -> GraphView:
    """Whatever lies within `depth` edges of `focus`, or else the nodes of those kinds, by default those that run."""
    if focus:
        ids, links = _around(system, focus, depth)
    else:
        ids = {node.id for node in system.nodes if node.kind in (kinds or SYSTEM_KINDS)}
        links = [link for link in system.links if link.source.id in ids and link.target.id in ids]
    locator = Locator(system)
    nodes = [_node_view(system, locator, node) for node in system.nodes if node.id in ids]
    return GraphView(nodes, [edge_view(locator, link) for link in links], system.problems)


def edge_view(locator: Locator, link: Link) -> EdgeView:
    evidence = locator.locate(link.edge.evidence, under=link.source.evidence)
    return EdgeView(
        source=link.source.name,
        to=link.target.name,
        kind=link.edge.kind,
        topics=link.edge.topics,
        through=link.edge.through,
        evidence=evidence,
        stale=is_stale(evidence),
        pending=link.pending,
    )


def decisions_about(system: System, node: Node) -> list[Summary]:
    summaries = (one for one in system.catalog.summaries.values() if one.is_the_teams)
    return [
        one for one in summaries if node.name in {"service": one.services, "entity": one.entities}.get(node.kind, ())
    ]


def _around(system: System, focus: Node, depth: int) -> tuple[set[str], list[Link]]:
    ids, links = {focus.id}, []
    for _ in range(depth):
        links = [link for link in system.links if link.source.id in ids or link.target.id in ids]
        ids |= {node.id for link in links for node in (link.source, link.target)}
    return ids, links


def _node_view(system: System, locator: Locator, node: Node) -> NodeView:
    file, evidence = system.catalog.snapshot.unit(node.id).record, locator.locate(node.evidence)
    copied = ("name", "kind", "id", "repo", "technology", "folder", "aliases", "columns", "dependencies", "tools")
    return NodeView(
        **{name: getattr(node, name) for name in copied},
        file=file.path if file else None,
        endpoints=[endpoint.route for endpoint in node.endpoints],
        decisions=[summary.id for summary in decisions_about(system, node)],
        evidence=evidence,
        stale=is_stale(evidence),
        pending=system.is_pending(node),
    )
