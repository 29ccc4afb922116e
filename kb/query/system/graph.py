"""The reviewed graph of this repository and of those linked to it, joined into one."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from kb.base.errors import KbError
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.records.graph import UNNAMED_SERVICE, WHOLE_REPOSITORY, Edge, Evidence, Node, node_id
from kb.records.vocabulary import SYSTEM_KINDS, NodeKind
from kb.store.linked import has_graph, linked_repositories, name_of

_FAMILY_OF_EDGE = {"references": "resource", "relates_to": "entity"}
_SYSTEM = "system"

# A node's family and name. A table may have the name of a service.
Key = tuple[str, str]


@dataclass(frozen=True)
class Link:
    source: Node
    edge: Edge
    target: Node
    pending: bool


class System:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.linked = linked_repositories(catalog.store)
        self.problems = [*catalog.problems, *self.linked.missing.values()]
        self._nodes: dict[Key, Node] = {}
        self._aliases: dict[Key, Key] = {}
        self._parts = [*catalog.snapshot.nodes.values(), *self._linked_nodes()]
        if any(map(has_graph, self.linked.stores.values())):
            self._parts = _named_after_repositories(self._parts, name_of(catalog.store.repository))
        # What knows most of a node speaks for it: the repository with its code, before one that only names its host.
        for node in sorted(self._parts, key=lambda node: (node.kind == "external", node.folder is None)):
            self._admit(node)
        self.links = self._join_edges()
        self.nodes = [self._nodes[key] for key in sorted(self._nodes)]

    def is_pending(self, node: Node) -> bool:
        return node.id in self.catalog.snapshot.nodes and node.id not in self.catalog.reviewed.nodes

    def find(self, name: str) -> Node | None:
        """By id, by name or by alias, and a part of the running system before a table or a resource."""
        families = (_SYSTEM, "entity", "resource", "package")
        exact = (self._nodes.get(self._resolve((family, name))) for family in families)
        loose = (node for node in self.nodes if name.casefold() in (node.id, node.name.casefold()))
        short = [node for node in self.nodes if node.short_name == name]
        return next(filter(None, exact), None) or next(loose, None) or (short[0] if len(short) == 1 else None)

    def require(self, name: str) -> Node:
        if node := self.find(name):
            return node
        near = [node.name for node in self.nodes if node.short_name == name]
        near = near or difflib.get_close_matches(name, [node.name for node in self.nodes], n=3, cutoff=0.5)
        hints = [f"Did you mean {other}?" for other in near] or ["`kb graph` shows what there is."]
        raise KbError(f"The graph has nothing called {name!r}.", *hints)

    def services_holding(self, repo: str | None, path: str) -> list[Node]:
        """Those with the innermost folder around the path. Several may run one folder's code."""
        services = [node for node in self._nodes.values() if node.kind == "service" and node.repo == repo]
        around = [
            node for node in services if node.folder == WHOLE_REPOSITORY or f"{path}/".startswith(f"{node.folder}/")
        ]
        depth = max((len((node.folder or "").strip(".")) for node in around), default=0)
        return [node for node in around if len((node.folder or "").strip(".")) == depth]

    def _linked_nodes(self) -> Iterator[Node]:
        for repo, store in self.linked.stores.items():
            if not store.tip:
                continue
            catalog = Catalog(store, REVIEWED)
            self.problems += [replace(problem, file=f"{repo}:{problem.file}") for problem in catalog.problems]
            for node in catalog.snapshot.nodes.values():
                yield _from_repository(node, repo)

    def _join_edges(self) -> list[Link]:
        snapshot = self.catalog.snapshot
        links: dict[tuple[Key, str, Key], Link] = {}
        dismissed = {
            _key_of(entry.kind, entry.title) for entry in snapshot.entries.values() if snapshot.unit(entry.id).dismissed
        }
        reviewed = {
            (node.id, edge.kind, edge.to) for node in self.catalog.reviewed.nodes.values() for edge in node.edges
        }
        for part in self._parts:
            source = self._nodes[self._resolve(_key(part))]
            for edge in part.edges:
                key = self._resolve((_FAMILY_OF_EDGE.get(edge.kind, _SYSTEM), edge.to))
                if key in dismissed or (key[0] == _SYSTEM and key == _key(source)):
                    continue
                target = self._nodes.get(key) or self._stand_in(key)
                # A repository that knew only a host name could not tell a store from a service.
                kind = "uses" if edge.kind == "calls" and target.kind in ("datastore", "queue") else edge.kind
                pending = part.id in snapshot.nodes and (part.id, edge.kind, edge.to) not in reviewed
                link = Link(source, replace(edge, kind=kind, to=target.name), target, pending)
                links[_key(source), kind, key] = _combined(links.get((_key(source), kind, key)), link)
        specific = {(source, key) for source, kind, key in links if kind in ("publishes", "consumes")}
        return [links[s, kind, t] for s, kind, t in sorted(links) if kind != "uses" or (s, t) not in specific]

    def _admit(self, node: Node) -> None:
        key = _key(node)
        if node.kind == "external" and self._resolve(key) in self._nodes:
            return
        if known := self._nodes.get(key):
            self._nodes[key] = replace(known, technology=known.technology or node.technology)
        else:
            self._nodes[key] = node
        for alias in node.aliases:
            self._aliases.setdefault((key[0], alias), key)

    def _resolve(self, key: Key) -> Key:
        return key if key in self._nodes else self._aliases.get(key, key)

    def _stand_in(self, key: Key) -> Node:
        """For a target that has no record: one that a person's edge names, or that is not approved yet."""
        family, name = key
        kind: NodeKind = "entity" if family == "entity" else "resource" if family == "resource" else "external"
        self._nodes[key] = Node(id=node_id(kind, name), kind=kind, name=name)
        return self._nodes[key]


def _key(node: Node) -> Key:
    return _key_of(node.kind, node.name)


def _key_of(kind: str, name: str) -> Key:
    return _SYSTEM if kind in SYSTEM_KINDS else kind, name


def _combined(earlier: Link | None, link: Link) -> Link:
    """Two repositories may each know one edge: one from the code, and one from its deployment."""
    if earlier is None:
        return link
    lists = {
        name: (*getattr(earlier.edge, name), *getattr(link.edge, name)) for name in ("topics", "through", "evidence")
    }
    edge = replace(link.edge, **{name: tuple(dict.fromkeys(items)) for name, items in lists.items()})
    return Link(link.source, edge, link.target, earlier.pending and link.pending)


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


def _from_repository(node: Node, repo: str) -> Node:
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
