"""Edges to the hosts that a service is given."""

from kb.sources.systems.component import Component
from kb.sources.systems.edges.links import Links
from kb.sources.systems.edges.mentions import Mention, mentions
from kb.sources.systems.system import Service, System


def link_addresses(system: System, links: Links) -> None:
    for service in system.services:
        found = list(mentions(service, system.hosts))
        for mention in found:
            if target := _target(system, links, mention):
                links.add(service.component, target, mention.evidence)
        is_wired = any(m.is_deployed and not m.address.technology and system.hosts.find(m.address) for m in found)
        for mention in found:
            if mention.address.is_local and (target := _local(system, links, service, mention, is_wired)):
                links.add(service.component, target, mention.evidence)


def _target(system: System, links: Links, mention: Mention) -> Component | None:
    address = mention.address
    if address.is_local:
        return None
    if found := system.hosts.find(address):
        return found
    return links.external(address, mention.evidence) if mention.is_called and address.could_be_a_system else None


def _local(system: System, links: Links, service: Service, mention: Mention, is_wired: bool) -> Component | None:
    """An address for the developer's machine counts only where the deployment has not said better."""
    address, source = mention.address, service.component
    if mention.is_deployed:
        return None
    if technology := address.technology:
        if any(target.technology == technology and target.kind != "external" for target in links.targets(source)):
            return None
        published = system.hosts.on_port(address.port)
        return published if published and published.technology == technology else system.hosts.running(technology)
    if is_wired or not mention.is_called or not address.port or address.port in source.ports:
        return None
    return system.hosts.on_port(address.port)
