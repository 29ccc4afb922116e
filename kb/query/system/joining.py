"""Brings the nodes of several repositories' branches under one set of names."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from kb.records.graph import UNNAMED_SERVICE, WHOLE_REPOSITORY, Evidence, Node
from kb.records.vocabulary import SYSTEM_KINDS
from kb.sources.names import letters, stem
from kb.store.snapshot import Snapshot

_EDGE_FIELD = "edges/"


def under_common_names(own: list[Node], foreign: list[Node], own_repo: str) -> list[Node]:
    """A service goes by the name that it is deployed under. One folder's code may run under several."""
    deployed = defaultdict(list)
    for node in (*own, *foreign):
        if node.kind == "service" and node.repo and node.folder and not _is_at_home(node):
            deployed[node.repo, node.folder].append(node.name)
    services = [node for node in (*own, *foreign) if node.kind == "service"]
    without_code = [node for node in services if node.folder is None]
    hosts = {node.name for node in (*own, *foreign) if node.kind == "external"}
    homes = Counter(name for name, _ in {(node.name, node.repo) for node in services if node.folder})

    def names_for(node: Node) -> list[str]:
        if node.kind != "service" or not node.folder:
            return []
        if names := deployed.get((node.repo or "", node.folder)):
            return [] if node.name in names else names
        if node.folder != WHOLE_REPOSITORY:
            return []
        repo = node.repo or own_repo
        is_nameless = node.name == UNNAMED_SERVICE or homes[node.name] > 1
        # A service that is its whole repository may be known by the repository's name.
        by_repository = [repo] if is_nameless or (repo in hosts and node.name not in hosts) else []
        return _running([repo] if is_nameless else [node.name, repo], without_code) or by_repository

    def renamed(node: Node) -> list[Node]:
        kept = () if node.name == UNNAMED_SERVICE or homes[node.name] > 1 else (node.name,)
        names = dict.fromkeys(names_for(node))
        return [replace(node, name=n, aliases=tuple(a for a in (*node.aliases, *kept) if a != n)) for n in names]

    return [each for node in (*own, *foreign) for each in renamed(node) or [node]]


def _is_at_home(node: Node) -> bool:
    """Whether it comes from the branch of the repository that has its code."""
    return node.id.startswith(f"{node.repo}/")


def _running(names: Sequence[str], deployed: Sequence[Node]) -> list[str]:
    """Those that are deployed under one of the names, or else the only one whose name is like one."""
    for name in names:
        if found := [node.name for node in deployed if letters(name) in map(letters, (node.name, *node.aliases))]:
            return found
    alike = {node.name for node in deployed if stem(node.name) in map(stem, names)}
    return list(alike) if len(alike) == 1 else []


def joined(known: Node, other: Node) -> Node:
    """Two records of one node. Only those of the same code add up."""
    aliases = tuple(dict.fromkeys((*known.aliases, *other.aliases)))
    known = replace(known, technology=known.technology or other.technology, aliases=aliases)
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


def from_repository(node: Node, repo: str, known_as: Mapping[str, str]) -> Node:
    """`known_as` turns that repository's names for its own links into the names that they have here."""

    def home(name: str | None) -> str | None:
        return (known_as.get(name, name) or None) if name else repo

    def placed(evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
        return tuple(replace(item, repo=home(item.repo)) for item in evidence)

    # Any repository may have a table called users.
    prefix = "" if node.kind in SYSTEM_KINDS or node.repo else f"{repo}/"
    return replace(
        node,
        id=f"{repo}/{node.id}",
        name=prefix + node.name,
        repo=home(node.repo),
        evidence=placed(node.evidence),
        edges=tuple(replace(edge, to=prefix + edge.to, evidence=placed(edge.evidence)) for edge in node.edges),
        endpoints=tuple(replace(endpoint, evidence=placed(endpoint.evidence)) for endpoint in node.endpoints),
        leads=tuple(replace(lead, evidence=placed(lead.evidence)) for lead in node.leads),
    )
