"""The reviewed graph of this repository and of those linked to it, joined into one."""

import difflib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from kb.base.audience import worded
from kb.base.errors import KbError
from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.query.system.joining import deleted_edges, from_repository, joined, under_common_names
from kb.records.graph import Edge, Lead, Node, node_id
from kb.records.vocabulary import SYSTEM_KINDS, NodeKind
from kb.sources.paths import upwards
from kb.store.linked import linked_repositories, name_of, names_in_common
from kb.store.moments import as_time

_FAMILY_OF_EDGE = {"references": "resource", "relates_to": "entity"}
_SYSTEM = "system"
# A repository that knew only an address deleted the edge to it, whatever another would call that edge.
_UNSPECIFIC = dict.fromkeys(("calls", "uses"), ("calls", "uses", "publishes", "consumes"))

# A node's family and name. A table may have the name of a service.
Key = tuple[str, str]
# An edge with the record that it starts at, and whether it is pending.
Stated = tuple[Node, Edge, bool]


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
        self._deleted: dict[str, list[tuple[str, str]]] = {}
        self._parts = list(catalog.snapshot.nodes.values())
        if foreign := list(self._linked_nodes()):
            self._deleted |= deleted_edges(catalog.snapshot)
            self._parts = under_common_names(self._parts, foreign, name_of(catalog.store.repository))
        # What knows most of a node speaks for it: the repository with its code, before one that only names its host.
        for node in sorted(self._parts, key=lambda node: (node.kind == "external", node.folder is None)):
            self._admit(node)
        stated = [(part, edge, self._is_new(part, edge)) for part in self._parts for edge in part.edges]
        self.links = self._join_edges(stated)
        if foreign and any(part.leads for part in self._parts):
            self._follow_leads(stated)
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
        listing = worded("`kb graph` shows what there is.", for_agent="list_services shows what there is.")
        hints = [f"Did you mean {other}?" for other in near] or [listing]
        raise KbError(f"The graph has nothing called {name!r}.", *hints)

    def services_holding(self, repo: str | None, path: str) -> list[Node]:
        """Those with the innermost folder around the path. Several may run one folder's code."""
        services = [node for node in self._nodes.values() if node.kind == "service" and node.repo == repo]
        holding = ([node for node in services if node.folder == folder] for folder in upwards(path))
        return next(filter(None, holding), [])

    def _linked_nodes(self) -> Iterator[Node]:
        at = as_time(self.catalog.store, self.catalog.at) if self.catalog.at and self.linked.stores else None
        for repo, store in self.linked.stores.items():
            if store.tip:
                catalog = Catalog(store, Scope(at=at))
                self.problems += [replace(problem, file=f"{repo}:{problem.file}") for problem in catalog.problems]
                self._deleted |= {f"{repo}/{key}": edges for key, edges in deleted_edges(catalog.snapshot).items()}
                names = names_in_common(self.catalog.store, store)
                yield from (from_repository(node, repo, names) for node in catalog.snapshot.nodes.values())

    def _overruled(self) -> set[tuple[Key, str, Key]]:
        """An edge that one repository's reviewers deleted does not come back through another."""
        return {
            (self._resolve(_key(part)), kind, self._resolve((_SYSTEM, target)))
            for part in self._parts
            for deleted, target in self._deleted.get(part.id, ())
            for kind in (_UNSPECIFIC.get(deleted) or [deleted])
        }

    def _is_new(self, part: Node, edge: Edge) -> bool:
        reviewed = self.catalog.reviewed.nodes.get(part.id)
        known = (one for one in (reviewed.edges if reviewed else ()) if (one.kind, one.to) == (edge.kind, edge.to))
        return part.id in self.catalog.snapshot.nodes and not any(known)

    def _follow_leads(self, stated: list[Stated]) -> None:
        # The finders are slow to load, and one repository alone has no use for them.
        from kb.query.system.leads import resolve

        leads, unreviewed = defaultdict[str, list[Lead]](list), set()
        # Later ones win, and a deployment has the last word.
        for part in sorted(self._parts, key=lambda part: part.folder is None):
            name = self._nodes[self._resolve(_key(part))].name
            leads[name] += part.leads if part.kind == "service" else ()
            own, reviewed = self.catalog.snapshot.nodes.get(part.id), self.catalog.reviewed.nodes.get(part.id)
            if own and own.leads != (reviewed.leads if reviewed else ()):
                unreviewed.add(name)
        nodes = {name: node for (family, name), node in self._nodes.items() if family == _SYSTEM}
        within = (link for link in self.links if _key(link.source)[0] == _key(link.target)[0] == _SYSTEM)
        found = resolve(list(nodes.values()), leads, [(link.source.name, link.edge) for link in within])
        for name, endpoints in found.endpoints.items():
            self._nodes[_SYSTEM, name] = joined(replace(nodes[name], endpoints=tuple(endpoints)), nodes[name])
        links = self._join_edges([*stated, *((nodes[name], edge, name in unreviewed) for name, edge in found.edges)])
        self.links = [link for link in links if (link.source.name, link.target.name) not in found.overridden]
        for host in {host for _, host in found.overridden} - {link.target.name for link in self.links}:
            del self._nodes[_SYSTEM, host]

    def _join_edges(self, stated: list[Stated]) -> list[Link]:
        snapshot = self.catalog.snapshot
        links: dict[tuple[Key, str, Key], Link] = {}
        dismissed = {
            _key_of(entry.kind, entry.title) for entry in snapshot.entries.values() if snapshot.unit(entry.id).dismissed
        }
        overruled = self._overruled()
        for part, edge, pending in stated:
            source = self._nodes[self._resolve(_key(part))]
            key = self._resolve((_FAMILY_OF_EDGE.get(edge.kind, _SYSTEM), edge.to))
            if key in dismissed or (key[0] == _SYSTEM and key == _key(source)):
                continue
            if edge.evidence and (_key(source), edge.kind, key) in overruled:
                continue
            target = self._nodes.get(key) or self._stand_in(key)
            # A repository that knew only a host name could not tell a store from a service.
            kind = "uses" if edge.kind == "calls" and target.kind in ("datastore", "queue") else edge.kind
            link = Link(source, replace(edge, kind=kind, to=target.name), target, pending)
            links[_key(source), kind, key] = _combined(links.get((_key(source), kind, key)), link)
        specific = {(source, key) for source, kind, key in links if kind in ("publishes", "consumes")}
        return [links[s, kind, t] for s, kind, t in sorted(links) if kind != "uses" or (s, t) not in specific]

    def _admit(self, node: Node) -> None:
        key = _key(node)
        if node.kind == "external" and self._resolve(key) in self._nodes:
            return
        known = self._nodes.get(key)
        self._nodes[key] = joined(known, node) if known else node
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
