"""Writes components and their links out as a graph, in a fixed order."""

from collections.abc import Iterable, Iterator

from kb.sources.code.grammars import language_of
from kb.sources.facts import Evidence, FoundEdge, FoundNode, Graph
from kb.sources.systems.component import Component
from kb.sources.systems.edges.links import Link, Links
from kb.sources.systems.system import System

_MAX_EVIDENCE = 8


def to_graph(system: System, links: Links) -> Graph:
    for service in system.services:
        for link in links.targets(service.component).values():
            paths = [each.path for each in (*link.calls, *link.evidence)]
            link.evidence += [service.imported_at[path] for path in paths if path in service.imported_at]
    pairs = ((source, link) for source, targets in links.by_source.items() for link in targets.values())
    edges = [edge for source, link in pairs for edge in edges_of(source, link)]
    tools = _tools(system, {name for edge in edges for name in (edge.source, edge.target)})
    nodes = [_node(each) for each in (*system.components, *links.externals.values()) if each not in tools]
    nodes.sort(key=lambda node: node.name)
    edges.sort(key=lambda edge: (edge.source, edge.target, edge.kind))
    return Graph(nodes, edges)


def _tools(system: System, connected: set[str]) -> set[Component]:
    """Beside deployed services, a program that is neither deployed nor connected is no part of the system.

    Where only other people's images are deployed, one that serves routes still is.
    """
    deployed = [each for each in system.services if each.component.workloads]
    deploys_own_code = any(each.code for each in deployed)
    loose = (each for each in system.services if not each.component.workloads and each.component.name not in connected)
    return {each.component for each in loose if deploys_own_code or (deployed and not each.endpoints)}


def _node(component: Component) -> FoundNode:
    return FoundNode(
        kind=component.kind,
        name=component.name,
        technology=component.technology.name if component.technology else None,
        folder=component.folder if component.kind == "service" else None,
        aliases=tuple(sorted(component.aliases - {component.name, ""})),
        evidence=_best(component.evidence),
    )


def edges_of(source: Component, link: Link) -> Iterator[FoundEdge]:
    target = link.target
    evidence = [*link.calls, *sorted(link.evidence, key=lambda each: language_of(each.path) is None)]
    for kind, (lines, topics) in link.traffic.items():
        yield FoundEdge(
            source=source.name,
            kind=kind,
            target=target.name,
            topics=tuple(sorted(topics)),
            evidence=_best([*lines, *evidence]),
        )
    if not link.traffic:
        yield FoundEdge(
            source=source.name,
            kind="uses" if target.technology or target.kind == "datastore" else "calls",
            target=target.name,
            through=tuple(sorted(link.through)),
            evidence=_best(evidence),
        )


def _best(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    """The first line of each file. Call sites leave room for the files that the address passed through."""
    first: dict[str, Evidence] = {}
    for each in evidence:
        first.setdefault(each.path, each)
    code = [each for each in first.values() if language_of(each.path)]
    others = [each for each in first.values() if not language_of(each.path)]
    return tuple([*code[: _MAX_EVIDENCE - min(len(others), 3)], *others][:_MAX_EVIDENCE])
