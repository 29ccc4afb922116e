"""Edges from a gateway that has no routes of its own, and forwards to whatever is in the service registry."""

import re

from kb.sources.systems.edges.links import Links
from kb.sources.systems.system import System

_FROM_REGISTRY = re.compile(r"spring\.cloud\.gateway\.(?:[\w.]+\.)?discovery\.locator\.enabled")
_OWN_ROUTES = re.compile(r"zuul\.(?:routes|ignored)|spring\.cloud\.gateway\.(?:[\w.]+\.)?routes")


def link_registered(system: System, links: Links) -> None:
    for gateway in system.services:
        settings = gateway.configuration
        lines = [line for line, _ in gateway.signals("gateway")]
        lines += [each.evidence[0] for each in settings if _FROM_REGISTRY.fullmatch(each.key) and each.value == "true"]
        if not lines or any(_OWN_ROUTES.match(each.key) for each in settings):
            continue
        for service in system.services:
            names = [each.evidence[0] for each in service.configuration if each.key == "spring.application.name"]
            if names and service.endpoints:
                links.add(gateway.component, service.component, [*lines, names[0]])
