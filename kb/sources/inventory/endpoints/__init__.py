"""The endpoints that a repository serves."""

from kb.sources.codebase import Codebase
from kb.sources.facts import Evidence, FoundEndpoint
from kb.sources.inventory.endpoints.grpc import served_methods
from kb.sources.inventory.endpoints.in_code import declared_routes
from kb.sources.inventory.endpoints.nextjs import file_routes
from kb.sources.inventory.endpoints.openapi import described_routes

_FINDERS = (declared_routes, file_routes, described_routes, served_methods)


def find_endpoints(code: Codebase) -> list[FoundEndpoint]:
    """One for each route and file, in that order."""
    found: dict[tuple[str, str], FoundEndpoint] = {}
    for finder in _FINDERS:
        for path, route in finder(code):
            endpoint = FoundEndpoint(route=route.route, handler=route.handler, evidence=Evidence(path, route.quote))
            found.setdefault((route.route, path), endpoint)
    return [found[key] for key in sorted(found)]
