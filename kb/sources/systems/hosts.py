"""Tells which component a host name, a local port or a technology stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable

from kb.sources.names import letters, stem
from kb.sources.paths import file_name
from kb.sources.systems.addresses import Address
from kb.sources.systems.component import Component
from kb.sources.systems.technologies import Technology

PUBLIC = re.compile(r"\.(?:com|org|net|io|dev|ai|co|cloud|app|gov|edu|info|[a-z]{2})$")


class Hosts:
    def __init__(self, components: list[Component]) -> None:
        self._components = components
        self._named = {letters(each.name): each for each in components}
        self._aliased: dict[str, list[Component]] = defaultdict(list)
        self._alike: dict[str, list[Component]] = defaultdict(list)
        for each in components:
            for alias in {letters(alias) for alias in each.aliases}:
                self._aliased[alias].append(each)
            for name in {stem(each.name), stem(file_name(each.folder or "."))} - {""}:
                self._alike[name].append(each)

    def find(self, address: Address) -> Component | None:
        if found := self._exactly(address.host):
            return found
        first, _, rest = address.host.partition(".")
        if rest and address.explicit:
            # One pod behind a headless Service, as in `db-0.db`, or a name with its namespace, as in `orders.shop`.
            if re.search(r"-\d+$", first) and (found := self._exactly(rest.partition(".")[0])):
                return found
            return None if PUBLIC.search(address.host) else self._exactly(first)
        alike = self.like(address.host) if address.explicit else None
        return alike if alike and not alike.workloads else None

    def like(self, name: str) -> Component | None:
        return self._exactly(name) or only(self._alike.get(stem(name), ()))

    def on_port(self, port: str) -> Component | None:
        return only(each for each in self._components if port in each.ports)

    def running(self, technology: Technology) -> Component | None:
        return only(each for each in self._components if each.technology == technology)

    def _exactly(self, host: str) -> Component | None:
        return self._named.get(letters(host)) or only(self._aliased.get(letters(host), ()))


def only(components: Iterable[Component]) -> Component | None:
    """A name that fits several says nothing."""
    found = set(components)
    return found.pop() if len(found) == 1 else None
