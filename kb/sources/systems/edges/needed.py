"""Edges to the stores and brokers that a service waits for. Waiting for another service is no call."""

from kb.sources.systems.addresses import Address
from kb.sources.systems.edges.links import Links
from kb.sources.systems.system import System


def link_needs(system: System, links: Links) -> None:
    for service in system.services:
        source = service.component
        for need in (need for workload in source.workloads for need in workload.needs):
            target = system.hosts.find(Address(need.value))
            if target is None or target.kind == "service" or target in links.targets(source):
                continue
            # Compose files often make everything wait for the database, so a manifest has the last word.
            knows_clients = bool(service.code and source.clients)
            if not knows_clients or target.technology is None or target.technology.name in source.clients:
                links.add(source, target, need.evidence)
