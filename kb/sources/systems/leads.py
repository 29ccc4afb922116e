"""What one repository knows of an edge whose other half lies elsewhere. `following` puts the halves together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kb.sources.facts import Evidence, FoundLead
from kb.sources.names import letters
from kb.sources.systems.addresses import addresses_in, asks_for_address
from kb.sources.systems.code.calls import host_key, http_method, is_request, requested_path
from kb.sources.systems.code.literals import Literal
from kb.sources.systems.edges.links import Links
from kb.sources.systems.edges.mentions import mentions
from kb.sources.systems.edges.named import FROM_ENVIRONMENT
from kb.sources.systems.edges.topics import DIRECTIONS, TOPIC, topic_settings, traffic_of
from kb.sources.systems.hosts import PUBLIC
from kb.sources.systems.service import Service
from kb.sources.systems.settings import UNKNOWN, Setting, expand, is_variable, variables_in
from kb.sources.systems.system import System

# By the name of each gRPC service that a .proto file describes, its routes with their evidence.
Contracts = Mapping[str, Sequence[tuple[str, Evidence]]]

# What stands before a method on a stub, or after one in Go.
_ON_A_STUB = r"(?i)(?:client|stub)\w*(?:\([^()]*\))?\s*(?:\.|->)(\w+)\(|(\w+)\(ctx, *&"
# A file keeps only a name's first line, which may be that of a method that wraps the call.
_WRAPPER = r"^(?!(?:if|for|while|switch|catch|constructor)\()(\w+)\(.*\{$"


def find_leads(system: System, links: Links, contracts: Contracts) -> dict[str, list[FoundLead]]:
    """By service. Where the code of several is deployed together, nothing is missing, and there are none."""
    leads: dict[str, list[FoundLead]] = defaultdict(list)
    with_code = {service.component.folder for service in system.services if service.code}
    for service in system.services:
        source = service.component
        if source.folder is None:
            leads[source.name] += _of_deployment(system, service)
        elif len(with_code) <= 1 or not source.workloads:
            leads[source.name] += (*_of_grpc(system, service), *_of_topics(service, links))
            read = list(_variables_read(service))
            leads[source.name] += (*read, *_requests(system, service, [lead.name for lead in read]))
    served = {endpoint.route for endpoint in system.endpoints}
    for name, routes in contracts.items():
        callers = [key for key, found in leads.items() if any((one.kind, one.name) == ("stub", name) for one in found)]
        server = system.hosts.like(name)
        for holder in [server.name] if server and server.kind == "service" and not server.folder else callers:
            leads[holder] += (FoundLead("contract", route, line) for route, line in routes if route not in served)
    return leads


def _of_deployment(system: System, service: Service) -> Iterator[FoundLead]:
    """Of an address only the host is kept, because the rest may hold a secret."""
    for mention in mentions(service, system.hosts):
        if is_variable(mention.key) and (target := system.hosts.find(mention.address)):
            yield FoundLead("given", mention.key, mention.evidence[0], target.name)
    yield from _configured_topics(service)


def _of_grpc(system: System, service: Service) -> Iterator[FoundLead]:
    served = {signal.subject for each in system.services for _, signal in each.signals("server")}
    yield from (FoundLead("server", signal.subject, line) for line, signal in service.signals("server"))
    for line, signal in service.signals("names"):
        if not system.hosts.like(signal.subject):
            yield FoundLead("names", signal.subject, line)
    # Any library's client looks like a stub, so it counts only by its name, or beside gRPC.
    stubs = [
        FoundLead("stub", signal.subject, line)
        for line, signal in service.signals("stub")
        if signal.subject not in served and _speaks_grpc(service, signal.subject)
    ]
    yield from stubs
    for path, facts in service.code.items() if stubs else ():
        makes_a_stub = any(signal.role == "stub" for signal in facts.signals)
        pattern = f"{_ON_A_STUB}|{_WRAPPER}" if makes_a_stub else _ON_A_STUB
        for method, text in facts.methods.items():
            if name := next((n for pair in re.findall(pattern, text) for n in pair if letters(n) == method), None):
                yield FoundLead("invokes", name, Evidence(path, text))


def _speaks_grpc(service: Service, stub: str) -> bool:
    lines = (line for facts in service.code.values() for line in (*facts.methods.values(), *facts.settings.values()))
    return stub.endswith("Service") or any("grpc" in line.lower() for line in lines)


def _of_topics(service: Service, links: Links) -> Iterator[FoundLead]:
    known = links.targets(service.component).values()
    reached = {link.target.technology.name for link in known if link.target.technology}
    for name, line in service.component.clients.items():
        if name not in reached:
            yield FoundLead("client", name, line)
    if any(link.is_to_broker and link.target.workloads for link in known):
        return
    for kind in DIRECTIONS:
        for setting in traffic_of(service, kind):
            topics = expand(setting, service.variables, keep_unknown=True).value.split(",")
            for topic in [one for one in topics if TOPIC.fullmatch(one) or re.fullmatch(r"\$\{\w+\}", one)] or ["?"]:
                yield FoundLead(kind, topic, setting.evidence[0])
    yield from _configured_topics(service)


def _configured_topics(service: Service) -> Iterator[FoundLead]:
    return (FoundLead("topic", each.key, each.evidence[0], topic) for each, topic in topic_settings(service))


def _variables_read(service: Service) -> Iterator[FoundLead]:
    """Each with the host that it falls back on."""
    defaults = {
        literal.default_of: address.host
        for facts in service.code.values()
        for literal in facts.literals
        for address in addresses_in(host_key(literal), literal.value)
        if address.could_be_a_system
    }
    for path, facts in service.code.items():
        for line in facts.settings.values():
            for name in FROM_ENVIRONMENT.findall(line):
                if asks_for_address(name) and letters(name) not in service.environment:
                    yield FoundLead("reads", name, Evidence(path, line), defaults.get(name, ""))


def _requests(system: System, service: Service, read: list[str]) -> Iterator[FoundLead]:
    own = {endpoint.route.partition(" ")[2] for endpoint in service.endpoints}
    # A variable stays one, since a deployment may set it.
    variables = {**service.variables, **{letters(name): Setting(name, f"<{name}>", ()) for name in read}}
    for path, facts in service.code.items():
        for literal in facts.literals:
            if (request := requested_path(literal)) is None:
                continue
            base, route = request
            filled = expand(Setting("", base, ()), variables).value
            address = next((each for each in addresses_in("url", filled) if UNKNOWN not in each.host), None)
            if address and (address.technology or PUBLIC.search(address.host) or system.hosts.find(address)):
                continue
            if address and not address.is_local:
                start = f"http://{address.host}{address.path.rstrip('/')}"
            else:
                start = "".join(f"${{{name}}}" for name in (re.findall(r"<(\w+)>", filled) or variables_in(base))[:1])
            if start or (is_request(literal) and route not in own):
                shape = re.sub(rf"\$\{{[^}}]*\}}|{UNKNOWN}", "*", f"/{route.lstrip('/')}")
                yield FoundLead("requests", f"{_method(literal)} {start}{shape}", Evidence(path, literal.line))


def _method(literal: Literal) -> str:
    """URL is for an address that is only built, and perhaps never sent."""
    return http_method(literal) or ("REQUEST" if is_request(literal) else "URL")
