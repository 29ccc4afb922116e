"""Follows the leads of several repositories, with the very finders that would have read them as one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kb.sources.facts import Evidence, FoundEdge, FoundEndpoint, FoundLead, FoundNode
from kb.sources.names import letters
from kb.sources.systems.code.literals import Literal
from kb.sources.systems.code.reading import CodeFacts
from kb.sources.systems.code.signals import Signal
from kb.sources.systems.component import Component
from kb.sources.systems.deployment.workload import Workload
from kb.sources.systems.edges.grpc import link_stubs, service_of_rpc
from kb.sources.systems.edges.links import Links
from kb.sources.systems.edges.named import link_idle_stores, link_names
from kb.sources.systems.edges.routes import link_requests
from kb.sources.systems.edges.topics import link_topics
from kb.sources.systems.graph import edges_of
from kb.sources.systems.service import Service
from kb.sources.systems.settings import Setting
from kb.sources.systems.system import System
from kb.sources.systems.technologies import technology_named


class Followed(NamedTuple):
    # They add to those that were given.
    edges: list[FoundEdge]
    # By service, the RPCs that it serves and that another repository describes.
    endpoints: dict[str, list[FoundEndpoint]]


def follow(nodes: Sequence[FoundNode], edges: Iterable[FoundEdge], routes: Mapping[str, Iterable[str]]) -> Followed:
    """`routes` are by service."""
    components = {node.name: _component(node) for node in nodes}
    contracts = {lead.name: lead for node in nodes for lead in node.leads if lead.kind == "contract"}
    served = {node.name: list(_served(node, contracts.values())) for node in nodes}
    endpoints = {
        name: [
            *(FoundEndpoint(route=route, evidence=Evidence("", "")) for route in routes.get(name, ())),
            *served[name],
        ]
        for name in components
    }
    services = [
        _service(components[node.name], endpoints[node.name], node.leads) for node in nodes if node.kind == "service"
    ]
    system = System(list(components.values()), services, [one for found in endpoints.values() for one in found])
    links = Links()
    for edge in edges:
        links.add(components[edge.source], components[edge.target], edge.evidence)
    for find in (link_stubs, link_names, link_requests, link_topics, link_idle_stores):
        find(system, links)
    sources = [service.component for service in system.services if service.code or service.component.clients]
    return Followed(
        [edge for one in sources for link in links.targets(one).values() for edge in edges_of(one, link)], served
    )


def _component(node: FoundNode) -> Component:
    evidence = list(node.evidence) or [Evidence("", "")]
    return Component(
        node.name,
        evidence,
        node.kind,
        technology_named(node.technology or ""),
        node.folder,
        workloads=[] if node.kind == "external" else [Workload(node.name, evidence)],
        aliases=set(node.aliases),
    )


def _service(component: Component, endpoints: list[FoundEndpoint], leads: Iterable[FoundLead]) -> Service:
    service = Service(component, endpoints=endpoints)
    for lead in leads:
        _restore(service, lead)
    return service


def _served(node: FoundNode, contracts: Iterable[FoundLead]) -> Iterator[FoundEndpoint]:
    servers = {lead.name: lead.evidence for lead in node.leads if lead.kind == "server"}
    for contract in contracts if servers else ():
        name = service_of_rpc(contract.name)
        if evidence := servers.get(name) or servers.get(f"{name}Service"):
            yield FoundEndpoint(route=contract.name, evidence=evidence)


def _restore(service: Service, lead: FoundLead) -> None:
    """Gives the service back the fact that the lead was made from."""
    line, evidence = lead.evidence.text, (lead.evidence,)
    if lead.kind == "given":
        service.component.settings.append(Setting(lead.name, f"http://{lead.value}", evidence))
    elif lead.kind == "topic":
        service.configuration.append(Setting(lead.name, lead.value, evidence))
    elif lead.kind == "client":
        # A reviewer may have written any of its names.
        if technology := technology_named(lead.name):
            service.component.clients[technology.name] = lead.evidence
    elif lead.kind != "contract":
        facts = service.code.setdefault(lead.evidence.path, CodeFacts())
        if lead.kind == "reads":
            facts.settings[letters(lead.name)] = line
            if lead.value:
                service.configuration.append(Setting(lead.name, f"http://{lead.value}", evidence))
        elif lead.kind == "invokes":
            facts.methods[letters(lead.name)] = line
        elif lead.kind == "requests":
            method, _, address = lead.name.partition(" ")
            callee = "" if method == "URL" else method.lower()
            facts.literals.append(Literal(value=address, key="", default_of="", callee=callee, line=line))
        else:
            facts.signals.append(Signal(lead.kind, lead.name, line))
