"""Which linked repositories a scan reads, and which of their facts belong on this branch."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec.structs import replace

from kb.records.graph import UNNAMED_SERVICE, Node
from kb.records.types import Mark, Problem
from kb.records.vocabulary import SYSTEM_KINDS
from kb.store.linked import has_graph, opened, team_list
from kb.store.marks import is_behind, mark_of
from kb.store.store import Store

_NO_CODE = "it is not checked out here. `kb projects add PATH --team` lets this clone read it"
_BEHIND = "its checkout is behind the last scan. Pull there, or pass --force"


class Neighbours:
    def __init__(self, store: Store, last: Mark | None) -> None:
        self._last = last.linked if last else {}
        projects = team_list(store)
        # A fetched copy holds no code. It is missed only if an earlier scan had that code.
        linked = opened((one for one in projects if not one.url), dry=store.dry)
        self.missing = linked.missing | {
            one.name: one.problem(_NO_CODE) for one in projects if one.url and one.name in self._last
        }
        # A guest has no reviewed graph, so all its facts go onto this branch. A peer speaks for itself.
        self.guests: dict[str, Store] = {}
        self.peers: dict[str, Store] = {}
        for name, other in linked.stores.items():
            if not other.source_tip:
                self.missing[name] = Problem(f"linked repository {name}", None, "its source branch is not there")
            elif name in self._last and is_behind(other, self._last[name], other.source_tip):
                self.missing[name] = Problem(f"linked repository {name}", None, _BEHIND)
            elif name != UNNAMED_SERVICE:
                (self.peers if has_graph(other) else self.guests)[name] = other

    def deployed_from_here(self, nodes: Iterable[Node]) -> dict[str, Store]:
        repos = {node.repo for node in nodes if self._is_declared_here(node)}
        return {name: other for name, other in self.peers.items() if name in repos}

    def ours_of(self, nodes: Collection[Node], routes_alone: Mapping[str, set[str]]) -> Iterator[Node]:
        """Of a peer, that is the edges of the services that run from here, and what else it cannot see alone."""
        for node in nodes:
            if node.repo not in self.peers:
                if node.kind in SYSTEM_KINDS or self._is_declared_here(node):
                    yield node
            elif node.kind == "service":
                yield _less_what_it_says_itself(node, self.peers[node.repo], routes_alone[node.repo])

    def marks(self, read: dict[str, Store], version: int) -> dict[str, Mark]:
        marks = {name: mark for name, mark in self._last.items() if name in self.missing}
        marks |= {name: mark_of(other, other.require_source_tip(), version) for name, other in read.items()}
        return dict(sorted(marks.items()))

    def _is_declared_here(self, node: Node) -> bool:
        return any(item.repo not in self.peers for item in node.evidence)


def _less_what_it_says_itself(node: Node, peer: Store, routes_alone: set[str]) -> Node:
    recorded = peer.snapshot(peer.reviewed).nodes.values()
    if not any((other.kind, other.repo, other.folder) == ("service", None, node.folder) for other in recorded):
        return node
    endpoints = tuple(one for one in node.endpoints if one.route not in routes_alone)
    return replace(node, endpoints=endpoints, leads=(), dependencies=(), tools=())
