"""Follows a request from its route, through the calls that it makes, to stores and other services."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from kb.base.errors import Unreadable
from kb.base.text import decode_text
from kb.index.symbols import Edge, End, Symbol
from kb.query.checkouts import Checkout
from kb.query.system.endpoints import find_endpoint, routes_named
from kb.query.system.graph import Link, System
from kb.query.system.workspace import Workspace
from kb.records.evidence import lines_like
from kb.records.graph import Endpoint, Node


class Step(Struct, kw_only=True):
    kind: Literal["endpoint", "function", "edge"]
    # A route, a function's dotted name, or an edge's kind and target.
    name: str
    service: str
    repo: str | None = None
    path: str | None = None
    line: int | None = None
    note: str | None = None
    steps: list["Step"] = []


def flow(workspace: Workspace, wanted: str, service: str | None, depth: int, *, every_call: bool) -> Step:
    system = workspace.require_system()
    node, endpoint = find_endpoint([system.require(service)] if service else system.nodes, wanted)
    return flow_of(workspace, node, endpoint, depth, every_call=every_call)


def flow_of(workspace: Workspace, node: Node, endpoint: Endpoint, depth: int, *, every_call: bool = False) -> Step:
    return _Tracer(workspace, workspace.require_system(), depth, every_call).endpoint(node, endpoint)


class _Tracer:
    def __init__(self, workspace: Workspace, system: System, depth: int, every_call: bool) -> None:
        self._checkouts, self._system, self._depth, self._every_call = workspace.checkouts, system, depth, every_call
        self._followed: set[tuple[str, str]] = set()

    def endpoint(self, node: Node, endpoint: Endpoint) -> Step:
        step = Step(kind="endpoint", name=endpoint.route, service=node.name, repo=node.repo)
        checkout = self._checkouts.get(node.repo)
        if (node.id, endpoint.route) in self._followed:
            step.note = "shown above"
        elif checkout is None:
            step.note = "its code is not checked out here"
        elif (handler := self._handler(checkout, node, endpoint)) is None:
            step.note = "its handler was not found in the code"
        else:
            self._followed.add((node.id, endpoint.route))
            traced = self._function(checkout, node, handler, {handler}, self._depth)
            step.steps = [traced, *self._untraced_stores(node, traced)]
        return step

    def _function(self, checkout: Checkout, node: Node, symbol: Symbol, seen: set[Symbol], depth: int) -> Step:
        """`seen` is shared by the whole endpoint, so each function appears once in it."""
        step = Step(
            kind="function",
            name=symbol.name or "(top level)",
            service=node.name,
            repo=node.repo,
            path=symbol.path,
            line=symbol.line,
        )
        within = range(symbol.line, symbol.end_line + 1)
        calls = [call for call in checkout.symbols.callees(symbol) if any(line in within for line in call.lines)]
        calls.sort(key=lambda call: call.lines)
        step.steps = sorted(self._edges_in(checkout, node, symbol, calls), key=lambda edge: edge.line or 0)
        for call in calls if depth else ():
            if (callee := _symbol_at(checkout, call.target)) and callee not in seen:
                seen.add(callee)
                inner = self._function(checkout, node, callee, seen, depth - 1)
                step.steps += [inner] if inner.steps or self._every_call else []
        return step

    def _edges_in(self, checkout: Checkout, node: Node, symbol: Symbol, calls: list[Edge]) -> list[Step]:
        """An edge starts here if its evidence does, or if the function names one of the routes that it calls."""
        source = _lines(checkout, symbol.path)
        body = dict(enumerate(source[symbol.line - 1 : symbol.end_line], symbol.line))
        steps = []
        for link in self._links_from(node):
            texts = [item.text for item in link.edge.evidence if (item.repo, item.path) == (node.repo, symbol.path)]
            cited = [number for text in texts for number in lines_like(text, source) if number in body]
            # A repository that was scanned alone cannot know which of another's routes it calls.
            offered = link.edge.through or ([one.route for one in link.target.endpoints] if cited else [])
            named = routes_named(offered, _less_own_routes(body, node, symbol))
            local = {line for route in named for line in _local_namesakes(route, calls)}
            named = {route: lines for route, found in named.items() if (lines := sorted(set(found) - local))}
            if found := {*cited, *(line for lines in named.values() for line in lines)} - local:
                routes = list(named) or (list(link.edge.through) if len(link.edge.through) == 1 else [])
                steps.append(self._edge(link, symbol.path, min(found), routes))
        return steps

    def _untraced_stores(self, node: Node, traced: Step) -> list[Step]:
        """A connection is often made in one place and used through a variable in another, where no text shows it."""
        shown = set(_edges_below(traced))
        stores = (link for link in self._links_from(node) if link.target.kind == "datastore")
        names = (f"{link.edge.kind} {link.target.name}" for link in stores)
        note = "the service does; not traced to this route"
        return [Step(kind="edge", name=name, service=node.name, note=note) for name in names if name not in shown]

    def _links_from(self, node: Node) -> list[Link]:
        return [link for link in self._system.links if link.source.id == node.id]

    def _edge(self, link: Link, path: str, line: int, routes: list[str]) -> Step:
        onward = [self.endpoint(link.target, one) for one in link.target.endpoints if one.route in routes]
        name, topics = f"{link.edge.kind} {link.target.name}", ", ".join(link.edge.topics) or None
        return Step(
            kind="edge",
            name=name,
            service=link.source.name,
            repo=link.source.repo,
            path=path,
            line=line,
            note=topics,
            steps=onward,
        )

    def _handler(self, checkout: Checkout, node: Node, endpoint: Endpoint) -> Symbol | None:
        """The function that the declaration names, nearest first; or else the declaration itself."""
        path = next((item.path for item in endpoint.evidence), "")
        names = re.findall(r"\w+", endpoint.handler or _named_after_rpc(endpoint.route))
        named = [one for one in checkout.symbols.find(names[-1]) if one.kind in ("function", "method")] if names else []
        own = [one for one in named if one.path == path or node in self._system.services_holding(node.repo, one.path)]
        lines = [line for item in endpoint.evidence[:1] for line in lines_like(item.text, _lines(checkout, path))]
        if own:
            return min(
                own,
                key=lambda one: (
                    one.path != path,
                    not set(names[:-1]) & set(one.name.split(".")),
                    abs(one.line - min(lines, default=0)),
                ),
            )
        return _written_in_place(checkout, path, lines[0]) if lines else None


def _named_after_rpc(route: str) -> str:
    """Where a server is put together at run time, its methods go by the RPC's name with a small first letter."""
    method = route.rpartition("/")[2] if route.startswith("RPC ") else ""
    return method[:1].lower() + method[1:]


def _written_in_place(checkout: Checkout, path: str, line: int) -> Symbol:
    """A nameless handler is a stretch of whatever surrounds it: its route's line, and what is indented below that."""
    head, *below = _lines(checkout, path)[line - 1 :]
    depth = len(head) - len(head.lstrip())
    inside = takewhile(lambda text: not text[: depth + 1].strip(), below)
    around = checkout.symbols.enclosing(path, line)
    return Symbol(path, around.name if around else "", "function", line, line + len(list(inside)), "", "")


def _lines(checkout: Checkout, path: str) -> list[str]:
    """Only of a file that the symbol index has read, since a record may name any path at all."""
    if checkout.repository.top is None or path not in checkout.symbols.files():
        return []
    try:
        return decode_text((checkout.repository.top / path).read_bytes()).split("\n")
    except (FileNotFoundError, Unreadable):
        # It has changed since the index read it a moment ago.
        return []


def _symbol_at(checkout: Checkout, end: End) -> Symbol | None:
    return next((symbol for symbol in checkout.symbols.find(end.name) if End(symbol.path, symbol.name) == end), None)


def _less_own_routes(body: dict[int, str], node: Node, symbol: Symbol) -> dict[int, str]:
    declared = [item.text for endpoint in node.endpoints for item in endpoint.evidence if item.path == symbol.path]
    return {number: line for number, line in body.items() if not any(text and text in line for text in declared)}


def _local_namesakes(route: str, calls: list[Edge]) -> list[int]:
    """A helper is often named after the RPC that it wraps, and calling it is not yet the RPC."""
    method = route.rpartition("/")[2].casefold()
    namesakes = (call for call in calls if call.target.name.rpartition(".")[2].replace("_", "").casefold() == method)
    return [line for call in namesakes for line in call.lines] if route.startswith("RPC ") else []


def _edges_below(step: Step) -> Iterator[str]:
    """Within one service."""
    for inner in step.steps:
        yield from [inner.name] if inner.kind == "edge" else _edges_below(inner)
