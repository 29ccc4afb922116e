"""Edges for which no address is in the repository, and which names alone show."""

import re
from collections.abc import Iterator

from kb.sources.facts import Evidence
from kb.sources.names import letters
from kb.sources.systems.addresses import asks_for_address, is_inbound
from kb.sources.systems.component import Component
from kb.sources.systems.edges.addressed import FOR_LINKS
from kb.sources.systems.edges.links import Links
from kb.sources.systems.hosts import Hosts
from kb.sources.systems.service import Service
from kb.sources.systems.settings import is_variable
from kb.sources.systems.system import System
from kb.sources.systems.technologies import technology_named

_AROUND_THE_NAME = re.compile(
    r"^(?:(?:VUE|REACT)_APP|NEXT_PUBLIC|VITE)_|(?:_(?:BASE|GRPC|HTTP|UR[IL]|HOST(?:NAME)?|ADDR(?:ESS)?|ENDPOINT))+$"
)
FROM_ENVIRONMENT = re.compile(r"(?i:env)\w*\W{1,3}(?:get\W{2}|var\W{2})?([A-Z][A-Z0-9_]+)")
_ONLY_A_VARIABLE = re.compile(r"(?:\$\{\w+\}|\$\w+)?")
_OWN_STORE = re.compile(r"(.+)[-_](?:db|database|cache|mongo(?:db)?|mysql|postgres(?:ql)?|redis|memcached)")


def link_names(system: System, links: Links) -> None:
    for service in system.services:
        for line, signal in service.signals("names"):
            if (target := system.hosts.like(signal.subject)) and target.kind == "service":
                links.add(service.component, target, [line])
        for variable, evidence in list(_unset_addresses(service, links)):
            if target := _named_by(variable, system.hosts):
                links.add(service.component, target, evidence)


def link_idle_stores(system: System, links: Links) -> None:
    """A store is deployed for someone: for those with its client library, or for the service that it is named after."""
    used = {target for targets in links.by_source.values() for target in targets}
    for store in (each for each in system.components if each.kind == "datastore" and each not in used):
        named = _OWN_STORE.fullmatch(store.name)
        owner = system.hosts.like(named[1]) if named else None
        is_for_anyone = not owner and store.technology and system.hosts.running(store.technology) is store
        for service in system.services:
            source = service.component
            client = source.clients.get(store.technology.name) if store.technology else None
            if source is owner and (client or not service.code):
                links.add(source, store, [*filter(None, [client]), store.evidence[0]])
            elif client and source.workloads and is_for_anyone and not _has_one_like(store, source, links):
                links.add(source, store, [client, store.evidence[0]])


def _has_one_like(store: Component, source: Component, links: Links) -> bool:
    return any(target.technology == store.technology for target in links.targets(source))


def _unset_addresses(service: Service, links: Links) -> Iterator[tuple[str, list[Evidence]]]:
    """Variables whose value is a secret or is in a file that is not committed."""
    deployed = [setting for workload in service.component.workloads for setting in workload.settings]
    given = {letters(each.key) for each in deployed if not _ONLY_A_VARIABLE.fullmatch(each.value)}
    for setting in deployed:
        readers = service.readers_of(setting.key)
        if letters(setting.key) not in given and not setting.shared and (readers or not service.code):
            yield setting.key, [*readers, *setting.evidence]
    # Where a deployment gives a service its addresses, one that it leaves out is switched off.
    if not any(link.evidence and link.target.kind == "service" for link in links.targets(service.component).values()):
        for path, facts in service.code.items():
            for line in facts.settings.values():
                names = (name for name in FROM_ENVIRONMENT.findall(line) if letters(name) not in service.environment)
                yield from ((name, [Evidence(path, line)]) for name in names)


def _named_by(variable: str, hosts: Hosts) -> Component | None:
    is_address = is_variable(variable) and asks_for_address(variable)
    if not is_address or is_inbound(variable) or FOR_LINKS.search(variable):
        return None
    if technology := technology_named(variable):
        return hosts.running(technology)
    name = _AROUND_THE_NAME.sub("", variable)
    return None if name in ("APP", "SERVER", "SERVICE", "PROXY") else hosts.like(name)
