"""Recognises one store under the names that it has in two kinds of deployment, by the setting that leads to it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from kb.sources.systems.addresses import addresses_in
from kb.sources.systems.component import Component
from kb.sources.systems.hosts import Hosts


def merge_twin_stores(components: list[Component], deployed_by: dict[Component, set[int]]) -> list[Component]:
    """If Compose sets `DB_HOST` to `carts-db` and Kubernetes sets it to `carts-mongo`, those are one store."""
    merged: set[Component] = set()
    for stores in list(_under_one_key(components)):
        for kept, twin in combinations(stores, 2):
            is_alike = kept.technology == twin.technology or None in (kept.technology, twin.technology)
            if is_alike and merged.isdisjoint((kept, twin)) and deployed_by[kept].isdisjoint(deployed_by[twin]):
                kept.technology = kept.technology or twin.technology
                kept.workloads += twin.workloads
                kept.evidence += twin.evidence
                kept.aliases |= twin.aliases
                kept.ports |= twin.ports
                deployed_by[kept] |= deployed_by[twin]
                merged.add(twin)
    return [each for each in components if each not in merged]


def _under_one_key(components: list[Component]) -> Iterator[Sequence[Component]]:
    hosts = Hosts(components)
    for component in components:
        targets: dict[str, set[Component | None]] = defaultdict(set)
        for setting in (setting for workload in component.workloads for setting in workload.settings if setting.key):
            targets[setting.key].update(map(hosts.find, addresses_in(setting.key, setting.value)))
        for found in (found for found in targets.values() if len(found) > 1):
            yield [each for each in components if each in found and each.kind != "service"]
