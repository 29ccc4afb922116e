"""Edges to the hosts that a service is given."""

import re

from kb.sources.systems.component import Component
from kb.sources.systems.edges.links import Links
from kb.sources.systems.edges.mentions import Mention, mentions
from kb.sources.systems.service import Service
from kb.sources.systems.system import System

# A deployment that gives `localhost` for these means a port that it opens to the browser.
_FOR_A_BROWSER = re.compile(r"api|backend|gateway|proxy", re.IGNORECASE)
# A server is told where its pages are in order to link to them.
FOR_LINKS = re.compile(r"front|app_?url|(?:^|[._])(?:ui|web)[._]", re.IGNORECASE)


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
    if technology := address.technology:
        known = (target for target in links.targets(source) if target.kind != "external")
        if mention.is_deployed or any(target.technology == technology for target in known):
            return None
        published = system.hosts.on_port(address.port)
        return published if published and published.technology == technology else system.hosts.running(technology)
    if not mention.is_called or not address.port or address.port in source.ports or FOR_LINKS.search(mention.key):
        return None
    counts = _FOR_A_BROWSER.search(mention.key) if mention.is_deployed else not is_wired
    return system.hosts.on_port(address.port) if counts else None
