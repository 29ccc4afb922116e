"""Puts what the readers found together into nodes, each with its edges, endpoints and dependencies."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kb.base.redaction import redact, redact_tokens
from kb.base.text import printable
from kb.records.graph import UNNAMED_SERVICE, WHOLE_REPOSITORY, Edge, Endpoint, Evidence, Lead, Node, node_id
from kb.records.types import Problem
from kb.sources import facts
from kb.sources.paths import folder_of, upwards

_EVIDENCE_LETTERS = 160
_EVIDENCE_KEPT = 8
_MOST_ENDPOINTS = 2000
_MOST_LEADS = 500


class Assembly:
    """With `several_repositories`, each path begins with the name of its repository."""

    def __init__(self, *, several_repositories: bool) -> None:
        self.nodes: list[Node] = []
        self.warnings: list[Problem] = []
        self._several = several_repositories

    def add(self, graph: facts.Graph) -> list[Node]:
        edges = defaultdict(list)
        for edge in sorted(graph.edges, key=lambda edge: (edge.kind, edge.target)):
            evidence = self._evidence(edge.evidence)
            edges[edge.source].append(
                Edge(
                    kind=edge.kind,
                    to=self._name(edge.target),
                    topics=edge.topics,
                    through=tuple(map(redact_tokens, edge.through)),
                    evidence=evidence,
                )
            )
        nodes = [self._node(found, edges[found.name]) for found in graph.nodes]
        self.nodes += nodes
        return nodes

    def add_system(
        self, graph: facts.Graph, endpoints: Sequence[facts.FoundEndpoint], declared: Sequence[facts.FoundDependency]
    ) -> None:
        owners: dict[str, list[Node]] = defaultdict(list)
        for found, node in zip(graph.nodes, self.add(graph), strict=True):
            if found.folder:
                owners[found.folder].append(node)
        routes: dict[str, dict[str, Endpoint]] = defaultdict(dict)
        # A route may be both in the code and in a specification, and only the code knows its handler.
        for endpoint in sorted(endpoints, key=lambda endpoint: endpoint.handler is None):
            for node in _innermost(owners, endpoint.evidence.path):
                made = Endpoint(
                    route=redact_tokens(endpoint.route),
                    handler=endpoint.handler,
                    evidence=self._evidence([endpoint.evidence]),
                )
                routes[node.id].setdefault(made.route, made)
        for node in self.nodes:
            node.endpoints = self._bounded(node, routes[node.id])
        self._add_dependencies(owners, declared)

    def locate(self, path: str) -> tuple[str | None, str]:
        """A path as its linked repository, if any, and its path in there."""
        if not self._several:
            return None, path
        repo, _, inside = path.partition("/")
        return None if repo in (UNNAMED_SERVICE, WHOLE_REPOSITORY) else repo, inside or WHOLE_REPOSITORY

    def _add_dependencies(self, owners: dict[str, list[Node]], declared: Sequence[facts.FoundDependency]) -> None:
        """A manifest that lies in no service, as a library's or a workspace's does, is a package of its own."""
        names: dict[str, dict[bool, set[str]]] = defaultdict(lambda: {False: set(), True: set()})
        packages: dict[str, Node] = {}
        for dependency in declared:
            for node in _innermost(owners, dependency.manifest) or [self._package(packages, dependency.manifest)]:
                names[node.id][dependency.tool].add(f"{dependency.ecosystem}:{dependency.name}")
        self.nodes += packages.values()
        for node in self.nodes:
            needed, tools = names[node.id][False], names[node.id][True]
            node.dependencies, node.tools = tuple(sorted(needed)), tuple(sorted(tools - needed))

    def _package(self, packages: dict[str, Node], manifest: str) -> Node:
        repo, path = self.locate(manifest)
        folder = folder_of(path)
        name = "/".join(filter(None, [repo, path.rpartition("/")[0]])) or "root"
        evidence = (Evidence(repo=repo, path=path),)
        made = Node(id=node_id("package", name), kind="package", name=name, repo=repo, folder=folder, evidence=evidence)
        return packages.setdefault(name, made)

    def _node(self, found: facts.FoundNode, edges: list[Edge]) -> Node:
        repo, folder = self.locate(found.folder) if found.folder else (None, None)
        return Node(
            id=node_id(found.kind, self._name(found.name)),
            kind=found.kind,
            name=self._name(found.name),
            technology=found.technology,
            repo=repo,
            folder=folder,
            aliases=found.aliases,
            evidence=self._evidence(found.evidence),
            edges=tuple({(edge.kind, edge.to): edge for edge in edges}.values()),
            leads=self._leads(found),
            columns=found.columns,
        )

    def _leads(self, found: facts.FoundNode) -> tuple[Lead, ...]:
        leads: dict[tuple[str, str], Lead] = {}
        for one in found.leads:
            name, value = (printable(redact_tokens(text))[:_EVIDENCE_LETTERS] for text in (one.name, one.value))
            lead = Lead(kind=one.kind, name=name, value=value, evidence=self._evidence([one.evidence]))
            leads.setdefault((lead.kind, name), lead)
        if len(leads) > _MOST_LEADS:
            message = f"{found.name} has {len(leads):,} leads, and only the first {_MOST_LEADS:,} are recorded"
            self.warnings.append(Problem(found.folder or found.name, None, message))
        return tuple(leads[key] for key in sorted(list(leads)[:_MOST_LEADS]))

    def _name(self, found: str) -> str:
        """A table or a resource is named after its folder, which must not change when a repository is linked."""
        name = found.removeprefix(f"{UNNAMED_SERVICE}/") if self._several else found
        return UNNAMED_SERVICE if name == WHOLE_REPOSITORY else name

    def _evidence(self, found: Iterable[facts.Evidence]) -> tuple[Evidence, ...]:
        items = []
        for item in found:
            repo, path = self.locate(item.path)
            # Redacted before it is cut, so that the cut cannot leave half of a secret unrecognised.
            text = printable(redact(item.text.strip()[: _EVIDENCE_LETTERS * 10])[:_EVIDENCE_LETTERS]).rstrip(" *")
            items.append(Evidence(repo=repo, path=path, text=text))
        return tuple(dict.fromkeys(items))[:_EVIDENCE_KEPT]

    def _bounded(self, node: Node, routes: dict[str, Endpoint]) -> tuple[Endpoint, ...]:
        if len(routes) > _MOST_ENDPOINTS:
            message = f"{node.name} has {len(routes):,} endpoints, and only the first {_MOST_ENDPOINTS:,} are recorded"
            self.warnings.append(Problem(node.folder or node.name, None, message))
        return tuple(routes[route] for route in sorted(routes)[:_MOST_ENDPOINTS])


def _innermost(owners: dict[str, list[Node]], path: str) -> list[Node]:
    return next((owners[folder] for folder in upwards(folder_of(path)) if folder in owners), [])
