"""Writes components and their links out as a graph, in a fixed order."""

from collections.abc import Iterable, Iterator

from kb.sources.code.grammars import language_of
from kb.sources.facts import Evidence, FoundEdge, FoundNode, Graph
from kb.sources.systems.components import Component
from kb.sources.systems.edges.links import Link, Links

_MAX_EVIDENCE = 8


def to_graph(components: list[Component], links: Links) -> Graph:
    edges = [
        edge
        for source, targets in links.by_source.items()
        for link in targets.values()
        for edge in _edges(source, link)
    ]
    connected = {name for edge in edges for name in (edge.source, edge.target)}
    # Beside a deployment, a program that is neither deployed nor connected is a tool.
    deploys_own_code = any(each.workloads and each.folder and each.kind == "service" for each in components)
    kept = [each for each in components if each.workloads or each.name in connected or not deploys_own_code]
    nodes = [_node(each) for each in (*kept, *links.externals.values())]
    return Graph(
        sorted(nodes, key=lambda node: node.name), sorted(edges, key=lambda edge: (edge.source, edge.target, edge.kind))
    )


def _node(component: Component) -> FoundNode:
    return FoundNode(
        kind=component.kind,
        name=component.name,
        technology=component.technology.name if component.technology else None,
        folder=component.folder if component.kind == "service" else None,
        aliases=tuple(sorted(component.aliases - {component.name, ""})),
        evidence=_best(component.evidence),
    )


def _edges(source: Component, link: Link) -> Iterator[FoundEdge]:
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
