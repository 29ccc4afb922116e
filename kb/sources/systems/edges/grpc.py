"""Edges from gRPC stubs to the services that implement them."""

from collections import defaultdict

from kb.sources.facts import Evidence
from kb.sources.names import letters
from kb.sources.systems.component import Component
from kb.sources.systems.edges.links import Link, Links
from kb.sources.systems.hosts import only
from kb.sources.systems.service import Service
from kb.sources.systems.system import System


def link_stubs(system: System, links: Links) -> None:
    contracts: dict[str, set[str]] = defaultdict(set)
    for endpoint in system.endpoints:
        if endpoint.route.startswith("RPC "):
            contracts[service_of_rpc(endpoint.route)].add(endpoint.route)
    servers: dict[str, list[Component]] = defaultdict(list)
    for service in system.services:
        for _, signal in service.signals("server"):
            servers[signal.subject].append(service.component)
    for service in system.services:
        for made, stub in service.signals("stub"):
            name = stub.subject
            # Every service may answer health checks, so such a stub says nothing about its target.
            if name == "Health" or not (name in contracts or name in servers):
                continue
            implementers = servers.get(name, [])
            known = only(each for each in implementers if each in links.targets(service.component))
            # Where one program is run in several modes, their names tell which serves gRPC.
            by_mode = only(each for each in implementers if "grpc" in each.name)
            target = known or only(implementers) or by_mode or system.hosts.like(name)
            if target is None or _is_for_another_mode(system, links, service.component, target):
                continue
            if target.kind == "service" and target.folder != service.component.folder:
                link = links.add(service.component, target)
                _add_calls(link, service, made.path, contracts.get(name, set()))
                link.calls.append(made)


def service_of_rpc(route: str) -> str:
    """`Cart`, of `RPC shop.Cart/AddItem`."""
    return route.removeprefix("RPC ").partition("/")[0].rpartition(".")[2]


def _is_for_another_mode(system: System, links: Links, source: Component, target: Component) -> bool:
    """Of those that run the same code, another is given the target's address, and this one is not."""
    modes = [each for each in system.components if each.folder == source.folder]
    return target not in links.targets(source) and any(
        target in links.targets(mode) and links.targets(mode)[target].evidence for mode in modes
    )


def _add_calls(link: Link, service: Service, stub_file: str, routes: set[str]) -> None:
    for path in sorted(service.code, key=lambda path: path != stub_file):
        methods = service.code[path].methods
        for route in sorted(routes):
            name = letters(route.rpartition("/")[2])
            if line := methods.get(name) or methods.get(f"{name}async"):
                link.through.add(route)
                link.calls.append(Evidence(path, line))
