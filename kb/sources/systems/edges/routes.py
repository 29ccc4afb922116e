"""Matches HTTP requests to the routes that serve them."""

import re
from collections import defaultdict

from kb.sources.facts import Evidence
from kb.sources.names import stem
from kb.sources.systems.addresses import addresses_in
from kb.sources.systems.code.calls import http_method, is_request, requested_path
from kb.sources.systems.code.literals import Literal
from kb.sources.systems.component import Component
from kb.sources.systems.edges.links import Links
from kb.sources.systems.hosts import only
from kb.sources.systems.service import Service
from kb.sources.systems.settings import UNKNOWN, Setting, expand
from kb.sources.systems.system import System

_PARAMETER = re.compile(rf"[{{$*<{UNKNOWN}]|^:|^\d+$")
_EVERYONE_HAS = re.compile(r"health|ready|readiness|live|metrics|status|ping|version|info|actuator|login|static")
_MAX_PREFIX = 2
Shape = tuple[str, ...]
Served = dict[Component, list[str]]


def link_requests(system: System, links: Links) -> None:
    routes: dict[Shape, Served] = defaultdict(lambda: defaultdict(list))
    for service in system.services:
        for endpoint in service.endpoints:
            method, _, path = endpoint.route.partition(" ")
            if method != "RPC":
                routes[_shape(path)][service.component].append(endpoint.route)
    for service in system.services:
        for path, facts in service.code.items():
            for literal in facts.literals:
                _link(system, links, service, literal, Evidence(path, literal.line), routes)


def _shape(path: str) -> Shape:
    return tuple("*" if _PARAMETER.search(part) else part.lower() for part in path.split("/") if part)


def _link(
    system: System, links: Links, service: Service, literal: Literal, line: Evidence, routes: dict[Shape, Served]
) -> None:
    if (request := requested_path(literal)) is None:
        return
    base, path = request
    addresses = addresses_in("url", expand(Setting("", base, ()), service.variables).value)
    address = next((each for each in addresses if UNKNOWN not in each.host and not each.is_local), None)
    shape = _shape(f"{address.path}/{path}" if address else path)
    if address:
        target = system.hosts.find(address) or links.externals.get(address.host)
        target = target if target in links.targets(service.component) else None
        # A server may be mounted under a prefix that its routes do not show.
        tries = (_served(routes, shape[start:], literal) for start in range(min(len(shape), _MAX_PREFIX + 1)))
        served = next((each for each in tries if target in each), {})
    else:
        served = _served(routes, shape, literal)
        target = _server_of(links, service.component, served, base, is_request(literal), shape)
    if target:
        link = links.add(service.component, target)
        link.calls.append(line)
        link.through.update(served.get(target, ()))


def _served(routes: dict[Shape, Served], shape: Shape, literal: Literal) -> Served:
    method = http_method(literal)
    return {
        server: matching
        for server, declared in routes.get(shape, {}).items()
        if (matching := [route for route in declared if not method or route.startswith((method, "ANY"))])
    }


def _server_of(
    links: Links, source: Component, served: Served, base: str, is_sent: bool, shape: Shape
) -> Component | None:
    """Who is meant by a request whose host is unknown."""
    if named := only(each for each in served if each is not source and stem(each.name) in stem(base)):
        return named
    if source in served or all(part == "*" or _EVERYONE_HAS.match(part) for part in shape):
        return None
    known = links.targets(source)
    if called := only(each for each in served if each in known):
        return called
    target = only(served)
    # What can be reached through a gateway that the service calls is reached that way.
    return target if is_sent and not any(target in links.targets(each) for each in known) else None
