"""Tells publishers from consumers, and finds their topics."""

import re
from collections.abc import Iterator
from typing import Literal

from kb.sources.systems.addresses import asks_for_address
from kb.sources.systems.code.calls import names_a_topic
from kb.sources.systems.edges.links import Links
from kb.sources.systems.service import Service
from kb.sources.systems.settings import Setting, expand
from kb.sources.systems.system import System
from kb.sources.systems.technologies import technology_named

Direction = Literal["publishes", "consumes"]
DIRECTIONS: dict[Direction, re.Pattern[str]] = {
    "publishes": re.compile(r"bindings\.(?:\w*[oO]ut(?:put)?|[\w-]+-out-\d+)\.destination$|outgoing\..*\.topic$"),
    "consumes": re.compile(r"bindings\.(?:\w*[iI]n(?:put)?|[\w-]+-in-\d+)\.destination$|incoming\..*\.topic$"),
}
TOPIC = re.compile(r"[A-Za-z][\w./*#-]*")


def link_topics(system: System, links: Links) -> None:
    for service in system.services:
        source = service.component
        traffic = {kind: found for kind in DIRECTIONS if (found := list(traffic_of(service, kind)))}
        if traffic and not any(link.is_to_broker for link in links.targets(source).values()):
            # With no address, a client library connects to the system's one broker of its kind.
            for technology in filter(None, map(technology_named, sorted(source.clients))):
                if technology.kind == "queue" and (broker := system.hosts.running(technology)):
                    links.add(source, broker, [source.clients[technology.name]])
        for link in links.targets(source).values():
            for kind, found in traffic.items() if link.is_to_broker else ():
                topics = {topic for each in found for topic in _topics(service, each)}
                if not topics and len(traffic) == 1:
                    topics = {topic for _, topic in topic_settings(service)}
                link.traffic[kind] = [each.evidence[0] for each in found], topics


def traffic_of(service: Service, kind: Direction) -> Iterator[Setting]:
    """Each value is a topic, or is empty where the code does not show one."""
    for line, signal in service.signals(kind):
        yield Setting("", signal.subject, (line,))
    yield from (each for each in service.configuration if DIRECTIONS[kind].search(each.key))


def _topics(service: Service, setting: Setting) -> list[str]:
    return [topic for topic in expand(setting, service.variables).value.split(",") if TOPIC.fullmatch(topic)]


def topic_settings(service: Service) -> list[tuple[Setting, str]]:
    named = (each for each in service.variables.values() if names_a_topic(each.key) and not asks_for_address(each.key))
    return [(each, topic) for each in named if not each.shared for topic in _topics(service, each)]
