"""Follows a request from its route, through the calls that it makes, to stores and other services."""

import difflib
import re
from typing import Literal

from msgspec import Struct

from kb.base.errors import KbError
from kb.index.symbols import End, Symbol
from kb.query.system.evidence import lines_with
from kb.query.system.graph import Link, System
from kb.query.system.workspace import Checkout, Workspace
from kb.records.graph import Endpoint, Node

_PARAMETER = re.compile(r"\{[^}]*\}|<[^>]*>|(?<=/):\w+")
_CANDIDATES_SHOWN = 10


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
    node, endpoint = _find_endpoint([system.require(service)] if service else system.nodes, wanted)
    return _Tracer(workspace, system, depth, every_call).endpoint(node, endpoint)


def _find_endpoint(nodes: list[Node], wanted: str) -> tuple[Node, Endpoint]:
    """By its whole route, by its path alone, or by the last part of an RPC's name."""
    known = [(node, endpoint) for node in nodes for endpoint in node.endpoints]
    asked = _comparable(wanted)
    exact = [pair for pair in known if _comparable(pair[1].route) == asked]
    ending = re.compile(rf"[ .]{re.escape(asked)}$|^rpc .*/{re.escape(asked)}$")
    matches = exact or [pair for pair in known if ending.search(_comparable(pair[1].route))]
    if len(matches) == 1:
        return matches[0]
    if matches:
        choices = [f'"{endpoint.route}" --service {node.name}' for node, endpoint in matches[:_CANDIDATES_SHOWN]]
        raise KbError(f"{wanted!r} names {len(matches)} endpoints. Say which:", *choices)
    near = difflib.get_close_matches(wanted, {endpoint.route for _, endpoint in known}, n=3, cutoff=0.5)
    hints = [f"Did you mean {route}?" for route in near] or ["`kb graph SERVICE` lists a service's endpoints."]
    raise KbError(f"No endpoint is called {wanted!r}.", *hints)


def _comparable(route: str) -> str:
    return _PARAMETER.sub("{}", " ".join(route.split())).casefold()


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
            step.steps = [self._function(checkout, node, handler, {handler}, self._depth)]
        return step

    def _function(self, checkout: Checkout, node: Node, symbol: Symbol, seen: set[Symbol], depth: int) -> Step:
        """`seen` is shared by the whole endpoint, so each function appears once in it."""
        step = Step(
            kind="function", name=symbol.name, service=node.name, repo=node.repo, path=symbol.path, line=symbol.line
        )
        step.steps = self._edges_in(checkout, node, symbol)
        calls = sorted(checkout.symbols.callees(symbol), key=lambda call: call.lines) if depth else []
        for call in calls:
            if (callee := _symbol_at(checkout, call.target)) and callee not in seen:
                seen.add(callee)
                inner = self._function(checkout, node, callee, seen, depth - 1)
                step.steps += [inner] if inner.steps or self._every_call else []
        return step

    def _edges_in(self, checkout: Checkout, node: Node, symbol: Symbol) -> list[Step]:
        """An edge starts here if its evidence does, or if the function names one of the routes that it calls."""
        body, first = checkout.lines(symbol.path)[symbol.line - 1 : symbol.end_line], symbol.line - 1
        # The function's own route, and its own name, are not calls.
        declared = [item.text for endpoint in node.endpoints for item in endpoint.evidence if item.path == symbol.path]
        calling = ["" if any(text and text in line for text in declared) else line for line in body]
        steps = []
        for link in (link for link in self._system.links if link.source.id == node.id):
            texts = [item.text for item in link.edge.evidence if (item.repo, item.path) == (node.repo, symbol.path)]
            named = {route: lines for route in link.edge.through if (lines := _lines_naming(route, calling))}
            found = [line for lines in (*named.values(), *(lines_with(text, body) for text in texts)) for line in lines]
            if found:
                routes = list(named) or (list(link.edge.through) if len(link.edge.through) == 1 else [])
                steps.append(self._edge(link, symbol.path, first + min(found), routes))
        return sorted(steps, key=lambda step: step.line or 0)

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
        """The function that the declaration names, nearest first; or else the one that the declaration lies in."""
        path = next((item.path for item in endpoint.evidence), "")
        names = re.findall(r"\w+", endpoint.handler or "")
        named = [one for one in checkout.symbols.find(names[-1]) if one.kind in ("function", "method")] if names else []
        own = [one for one in named if one.path == path or node in self._system.services_holding(node.repo, one.path)]
        lines = [line for item in endpoint.evidence[:1] for line in lines_with(item.text, checkout.lines(path))]
        if own:
            return min(
                own,
                key=lambda one: (
                    one.path != path,
                    not set(names[:-1]) & set(one.name.split(".")),
                    abs(one.line - min(lines, default=0)),
                ),
            )
        return checkout.symbols.enclosing(path, lines[0]) if lines else None


def _symbol_at(checkout: Checkout, end: End) -> Symbol | None:
    return next((symbol for symbol in checkout.symbols.find(end.name) if End(symbol.path, symbol.name) == end), None)


def _lines_naming(route: str, body: list[str]) -> list[int]:
    """An RPC is named by a call of its method, in any language's spelling, and a route by its fixed opening."""
    method, _, path = route.partition(" ")
    if method == "RPC":
        pattern = (
            rf"(?i)[.>]{'_?'.join(map(re.escape, re.findall('[A-Z]?[^A-Z]*', path.rpartition('/')[2])))}(?:async)?\("
        )
    elif len(fixed := _PARAMETER.split(path)[0].rstrip("/")) > 1:
        pattern = rf"{re.escape(fixed)}\b"
    else:
        return []
    return [number for number, line in enumerate(body, 1) if re.search(pattern, line)]
