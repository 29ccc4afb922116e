"""Edges to the stores and brokers that a service reaches through Dapr components."""

import re
from collections import defaultdict
from collections.abc import Iterator

from kb.sources.facts import Evidence
from kb.sources.systems.addresses import Address, addresses_in
from kb.sources.systems.component import Component
from kb.sources.systems.deployment.dapr import DaprComponent
from kb.sources.systems.edges.links import Links
from kb.sources.systems.service import Service
from kb.sources.systems.system import System
from kb.sources.systems.technologies import technology_named

_FOR_DEVELOPERS = re.compile(r"(?:^|/)(?:local|dev)/")
Placed = tuple[str, DaprComponent]


def link_dapr_components(system: System, links: Links) -> None:
    by_name: dict[str, list[Placed]] = defaultdict(list)
    for path, components in system.dapr.items():
        for component in components:
            by_name[component.name].append((path, component))
    for variants in by_name.values():
        deployed = [each for each in variants if not _FOR_DEVELOPERS.search(each[0])] or variants
        targets = [(each, _target(system, each[1])) for each in deployed]
        for (path, component), target in [pair for pair in targets if pair[1]] or targets[:1]:
            declared = Evidence(path, component.line)
            outside = Address(component.name, technology=technology_named(component.type))
            for service in system.services:
                if uses := list(_uses(system, service, path, component)):
                    links.add(service.component, target or links.external(outside, [declared]), [*uses, declared])


def _target(system: System, component: DaprComponent) -> Component | None:
    addresses = [address for each in component.settings for address in addresses_in(each.key, each.value or "")]
    named = next(filter(None, map(system.hosts.find, addresses)), None)
    technology = technology_named(component.type)
    return named or (system.hosts.running(technology) if technology else None)


def _uses(system: System, service: Service, path: str, component: DaprComponent) -> Iterator[Evidence]:
    scoped = [scope for scope in component.scopes if system.hosts.like(scope.value or "") is service.component]
    if component.scopes and not scoped:
        return
    names_it = re.compile(rf"(?:^|/v1\.0[\w-]*/\w+/|:-){re.escape(component.name)}(?:$|[/}}])")
    for file, facts in service.code.items():
        yield from (Evidence(file, literal.line) for literal in facts.literals if names_it.search(literal.value))
    for setting in (*service.component.settings, *service.configuration):
        if setting.value == component.name and setting.key and not setting.shared:
            yield from setting.evidence
    yield from (Evidence(path, scope.line) for scope in scoped)
