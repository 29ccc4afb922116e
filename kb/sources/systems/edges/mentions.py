"""Every address that a service is given: by its deployment, by its configuration files and in its code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.sources.facts import Evidence
from kb.sources.names import letters
from kb.sources.systems.addresses import Address, addresses_in, asks_for_address
from kb.sources.systems.code.calls import host_key, is_discovery, is_request
from kb.sources.systems.code.literals import Literal
from kb.sources.systems.hosts import Hosts
from kb.sources.systems.service import Service
from kb.sources.systems.settings import Setting, expand

# A framework or a driver reads these, so the service's own code need not name them.
_READ_FOR_IT = re.compile(r"spring|quarkus|micronaut|eureka|connectionstrings|otel|celery|upstream|pghost|databaseurl")
_HOST_KEY = re.compile(r"(?:host|hostname|addr|serviceid|upstream|servers|brokers|service)$")
_ZUUL_ROUTE = re.compile(r"zuul\.routes\.([\w-]+)(?:\.path)?")
_LETS_IN = re.compile(r"cors|origin|redirect_?ur", re.IGNORECASE)
_API_KEY = re.compile(r"api|endpoint|base_?ur|gateway|service|webhook", re.IGNORECASE)


class Mention(NamedTuple):
    key: str
    address: Address
    evidence: tuple[Evidence, ...]
    # It is surely connected to, so that an unknown host is an outside system.
    is_called: bool
    is_deployed: bool = False


def mentions(service: Service, hosts: Hosts) -> Iterator[Mention]:
    for setting in service.component.settings:
        yield from (found._replace(is_deployed=True) for found in _in_setting(service, setting, hosts))
    for setting in service.configuration:
        if letters(setting.key) not in service.environment:
            yield from _in_setting(service, setting, hosts)
    yield from _routed_by_name(service)
    for path, facts in service.code.items():
        for literal in facts.literals:
            if letters(literal.default_of) not in service.environment or not literal.default_of:
                yield from _in_code(service, path, literal)


def _routed_by_name(service: Service) -> Iterator[Mention]:
    """A Zuul route that does not say where it goes is named after its service."""
    keys = {letters(setting.key) for setting in service.configuration}
    for setting in service.configuration:
        route = _ZUUL_ROUTE.fullmatch(setting.key)
        if route and keys.isdisjoint(letters(f"zuul.routes.{route[1]}.{end}") for end in ("url", "serviceId")):
            yield Mention(setting.key, Address(route[1]), setting.evidence, is_called=True)


def _in_setting(service: Service, setting: Setting, hosts: Hosts) -> Iterator[Mention]:
    filled = expand(setting, service.variables)
    name = letters(setting.key)
    for address in addresses_in(setting.key, filled.value):
        readers = service.readers_of(setting.key)
        if setting.shared and service.code and not readers and not _is_read_for(service, name, address, hosts):
            continue
        if readers and all(_LETS_IN.search(line.text) for line in readers):
            continue
        is_called = asks_for_address(setting.key) or address.technology is not None or "." not in address.host
        is_host = address.explicit or bool(_HOST_KEY.search(name))
        yield Mention(setting.key, address, (*readers, *filled.evidence), is_called and is_host)


def _is_read_for(service: Service, name: str, address: Address, hosts: Hosts) -> bool:
    if address.technology and address.technology.name not in service.component.clients:
        return False
    is_the_only_one = address.technology is not None and hosts.running(address.technology) is not None
    return name in service.own_keys or is_the_only_one or bool(_READ_FOR_IT.match(name))


def _in_code(service: Service, path: str, literal: Literal) -> Iterator[Mention]:
    key = host_key(literal)
    filled = expand(Setting(key, literal.value, (Evidence(path, literal.line),)), service.variables)
    for address in addresses_in(key, filled.value):
        if is_discovery(literal):
            yield Mention(key, address._replace(explicit=True), filled.evidence, is_called=True)
        else:
            yield Mention(key, address, filled.evidence, _is_called(literal, key, address))


def _is_called(literal: Literal, key: str, address: Address) -> bool:
    if not address.explicit:
        is_driver = address.technology is not None and bool(key) and is_request(literal) and "." not in address.host
        is_given = bool(literal.default_of or (address.technology and not literal.callee))
        return is_driver or (is_given and bool(_HOST_KEY.search(key.lower())))
    if "://" not in literal.value and "=" not in literal.value:
        # As a URL, `shop:${page}` is the name of a route, as Django has them, and no host with its port.
        is_route = key.lower().endswith(("url", "uri")) and not (address.port.isdigit() or address.technology)
        return bool(key) and not (is_route and "." not in address.host)
    is_internal = "." not in address.host or address.technology is not None
    return is_internal or is_request(literal) or bool(_API_KEY.search(key))
