"""Finds the edges that no repository could see alone, from the leads that each has recorded."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kb.records.graph import Edge, Endpoint, Evidence, Lead, Node
from kb.sources import facts
from kb.sources.systems.following import follow


class Resolved(NamedTuple):
    # Both by the name of a service.
    edges: list[tuple[str, Edge]]
    endpoints: dict[str, list[Endpoint]]
    # A service and a host that its code falls back on, where its deployment says otherwise.
    overridden: set[tuple[str, str]]


def resolve(nodes: Sequence[Node], leads: Mapping[str, Sequence[Lead]], edges: Iterable[tuple[str, Edge]]) -> Resolved:
    overridden = {(name, host) for name, found in leads.items() for host in _overridden(found)}
    externals = {node.name for node in nodes if node.kind == "external"}
    overridden = {(name, host) for name, host in overridden if host in externals}
    followed = follow(
        [_found_node(node, leads.get(node.name, ())) for node in nodes],
        [
            facts.FoundEdge(source=source, kind=edge.kind, target=edge.to, evidence=_found(edge.evidence))
            for source, edge in edges
            if (source, edge.to) not in overridden
        ],
        {node.name: [endpoint.route for endpoint in node.endpoints] for node in nodes},
    )
    endpoints = {
        name: [Endpoint(route=one.route, evidence=_stored([one.evidence])) for one in served]
        for name, served in followed.endpoints.items()
    }
    return Resolved([(one.source, _stored_edge(one)) for one in followed.edges], endpoints, overridden)


def _overridden(leads: Sequence[Lead]) -> set[str]:
    given = {lead.name for lead in leads if lead.kind == "given"}
    read = [lead for lead in leads if lead.kind == "reads"]
    return {one.value for one in read if one.name in given} - {one.value for one in read if one.name not in given}


def _found_node(node: Node, leads: Sequence[Lead]) -> facts.FoundNode:
    return facts.FoundNode(
        kind=node.kind,
        name=node.name,
        technology=node.technology,
        folder=node.folder and f"{node.repo or ''}/{node.folder}".removesuffix("/."),
        aliases=node.aliases,
        evidence=_found(node.evidence),
        leads=tuple(
            facts.FoundLead(lead.kind, lead.name, _found(lead.evidence or [Evidence(path="")])[0], lead.value)
            for lead in leads
        ),
    )


def _found(evidence: Iterable[Evidence]) -> tuple[facts.Evidence, ...]:
    """The finders know one tree, in which each repository is a folder."""
    return tuple(facts.Evidence(f"{item.repo or ''}/{item.path}", item.text) for item in evidence)


def _stored_edge(edge: facts.FoundEdge) -> Edge:
    evidence = _stored(edge.evidence)
    return Edge(kind=edge.kind, to=edge.target, topics=edge.topics, through=edge.through, evidence=evidence)


def _stored(evidence: Iterable[facts.Evidence]) -> tuple[Evidence, ...]:
    parts = ((*item.path.partition("/"), item.text) for item in evidence)
    return tuple(Evidence(repo=repo or None, path=path, text=text) for repo, _, path, text in parts if path)
