"""Brings the nodes of several repositories' branches under one set of names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kb.records.graph import UNNAMED_SERVICE, WHOLE_REPOSITORY, Evidence, Node
from kb.store.snapshot import Snapshot

_EDGE_FIELD = "edges/"


def under_common_names(own: list[Node], foreign: list[Node], own_repo: str) -> list[Node]:
    """A service goes by the name that it is deployed under. One folder's code may run under several."""
    deployed = defaultdict(list)
    for node in own:
        if node.kind == "service" and node.repo and node.folder:
            deployed[node.repo, node.folder].append(node.name)

    def as_deployed(node: Node) -> Iterator[Node]:
        names = deployed.get((node.repo or "", node.folder or ""), []) if node.kind == "service" else []
        if not names or node.name in names:
            yield node
        else:
            yield from (replace(node, name=name, aliases=(*node.aliases, node.name)) for name in names)

    return _named_after_repositories([*own, *(each for node in foreign for each in as_deployed(node))], own_repo)


def joined(known: Node, other: Node) -> Node:
    """Two records of one node. Only those of the same code add up."""
    known = replace(known, technology=known.technology or other.technology)
    if (known.repo, known.folder) != (other.repo, other.folder):
        return known
    routes = {endpoint.route: endpoint for endpoint in (*known.endpoints, *other.endpoints)}
    return replace(
        known,
        endpoints=tuple(routes[route] for route in sorted(routes)),
        dependencies=tuple(sorted({*known.dependencies, *other.dependencies})),
        tools=tuple(sorted({*known.tools, *other.tools})),
    )


def deleted_edges(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    """By node id, the kind and the target of each edge that kb found and a person took out."""
    deleted = {}
    for node in snapshot.nodes.values():
        fields = entry.fields if (entry := snapshot.entries.get(node.id)) else {}
        found = (name.removeprefix(_EDGE_FIELD).partition(" ") for name in fields if name.startswith(_EDGE_FIELD))
        kept = {(str(edge.kind), edge.to) for edge in node.edges}
        deleted[node.id] = [(kind, target) for kind, _, target in found if (kind, target) not in kept]
    return deleted


def _named_after_repositories(nodes: list[Node], own: str) -> list[Node]:
    """A service that is its whole repository takes the repository's name, if it has none or is deployed under that."""
    used = {node.name for node in nodes if node.kind in ("service", "external") and node.folder is None}

    def named(node: Node) -> Node:
        repo = node.repo or own
        renamed = node.name == UNNAMED_SERVICE or (repo in used and node.name not in used)
        return (
            replace(node, name=repo) if renamed and (node.kind, node.folder) == ("service", WHOLE_REPOSITORY) else node
        )

    return list(map(named, nodes))


def from_repository(node: Node, repo: str) -> Node:
    def placed(evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
        return tuple(replace(item, repo=item.repo or repo) for item in evidence)

    return replace(
        node,
        id=f"{repo}/{node.id}",
        repo=node.repo or repo,
        evidence=placed(node.evidence),
        edges=tuple(replace(edge, evidence=placed(edge.evidence)) for edge in node.edges),
        endpoints=tuple(replace(endpoint, evidence=placed(endpoint.evidence)) for endpoint in node.endpoints),
    )
