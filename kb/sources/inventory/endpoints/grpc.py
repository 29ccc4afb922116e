"""gRPC methods. A .proto file is copied into every client, so the evidence is the code that serves them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase, FileReader
from kb.sources.facts import Evidence
from kb.sources.inventory.endpoints.grpc_servers import SERVING, Server, folded, read_servers
from kb.sources.inventory.endpoints.protobuf import Service, read_services
from kb.sources.inventory.endpoints.routes import Route
from kb.sources.inventory.reading import Reading, own_paths, read_all

# Health checks and reflection, which any server may have.
_PLUMBING = "grpc."


def served_methods(code: Codebase) -> Iterator[tuple[str, Route]]:
    found: dict[str, list[tuple[str, Route]]] = defaultdict(list)
    for path, route in _all_mentions(code):
        found[route.route].append((path, route))
    for places in found.values():
        # A registration stands in only for a method whose function was not found.
        yield from [(path, route) for path, route in places if route.handler] or places


def described_methods(code: Codebase) -> dict[str, list[tuple[str, Evidence]]]:
    """The routes of each service in a .proto file, whoever serves them."""
    return {
        name: [
            (_route(service, method), Evidence(path, f"rpc {method}"))
            for path, service in described
            for method in service.methods
        ]
        for name, described in _described_services(code).items()
    }


def _route(service: Service, method: str) -> str:
    return "RPC " + f"{service.package}.{service.name}/{method}".lstrip(".")


def _all_mentions(code: Codebase) -> Iterator[tuple[str, Route]]:
    described = _described_services(code)
    paths = own_paths(code, lambda path: language_of(path) in SERVING) if described else []
    files = read_all(code, FileReader("grpc-servers", Reading[Server], read_servers), paths)
    servers = [(path, server) for path, each in files.items() for server in each]
    unnamed = defaultdict(list)
    for path, server in servers:
        if not server.service:
            unnamed[posixpath.dirname(path)].append((path, server))
    for path, server in servers:
        # Generated JavaScript adds a word to the name.
        if candidates := described.get(server.service) or described.get(server.service.removesuffix("Service")):
            holders = [(path, server), *unnamed[posixpath.dirname(path)]]
            yield from _routes(_best_match(candidates, path, server), holders)


def _described_services(code: Codebase) -> dict[str, list[tuple[str, Service]]]:
    paths = own_paths(code, lambda path: path.endswith(".proto"))
    described = defaultdict(list)
    for path, services in read_all(code, FileReader("proto", Reading[Service], read_services), paths).items():
        for service in services:
            if not service.package.startswith(_PLUMBING):
                described[service.name].append((path, service))
    return described


def _best_match(candidates: list[tuple[str, Service]], path: str, server: Server) -> Service:
    def fit(candidate: tuple[str, Service]) -> tuple[int, int]:
        proto, service = candidate
        defined = sum(folded(method) in server.functions for method in service.methods)
        return defined, len(posixpath.commonpath([proto, path]))

    return max(candidates, key=fit)[1]


def _routes(service: Service, files: list[tuple[str, Server]]) -> Iterator[tuple[str, Route]]:
    """The first of the files names the service."""
    for method in service.methods:
        path, server = next((each for each in files if folded(method) in each[1].functions), files[0])
        handler, quote = server.functions.get(folded(method), (None, server.quote))
        yield path, Route(_route(service, method), handler, quote)
