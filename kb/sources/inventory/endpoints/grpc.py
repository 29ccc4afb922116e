"""gRPC methods. A .proto file is copied into every client, so the evidence is the code that serves them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase, FileReader
from kb.sources.inventory.endpoints.declaring import JAVASCRIPT
from kb.sources.inventory.endpoints.protobuf import Service, read_services
from kb.sources.inventory.endpoints.routes import Route
from kb.sources.inventory.reading import Reading, own_paths, read_all, shows
from kb.sources.inventory.syntax.nodes import CLASSES
from kb.sources.inventory.syntax.source import Source

# For each language: a quick sign, and how a service is implemented or registered, with its name captured.
_SERVING = {
    language: (re.compile(sign), re.compile(pattern))
    for languages, sign, pattern in (
        (
            ("go",),
            rb"Register\w+Server\(|Unimplemented\w+Server",
            rb"(?<!func )\b(?:Register|Unimplemented)(\w+)Server",
        ),
        (("python",), rb"Servicer", rb"\badd_(\w+)Servicer_to_server\(|\bclass \w+\([\w.]*?(\w+)Servicer\b"),
        (("java", "kotlin"), rb"ImplBase", rb"(?:extends|:)\s+(?:\w+\.)*(\w+?)(?:Coroutine)?ImplBase\b"),
        (("csharp",), rb"Grpc|ServerCallContext", rb":\s*(?:\w+\.)*(\w+)Base\b"),
        (JAVASCRIPT, rb"\.addService\(|@Grpc", rb"(?:\.addService\(\s*(?:\w+\.)*?|@Grpc\w+\(')(\w+)(?:\.service)?[,']"),
        (("rust",), rb"tonic", rb"\b(\w+)Server::new\(|\bimpl (?:\w+::)*(\w+) for\b"),
        (("cpp", "ruby"), rb"::(?:Callback|Async)?Service\b", rb"(?:public|<) +[\w:]*?(\w+)::\w*Service\b"),
        (("php",), rb"GRPC", rb"\bimplements +(\w+)Interface\b"),
    )
    for language in languages
}
# Health checks and reflection, which any server may have.
_PLUMBING = "grpc."


class _Server(Struct, array_like=True):
    service: str
    quote: str
    # The functions of the file with their quotes, by folded name.
    functions: dict[str, tuple[str, str]]


def served_methods(code: Codebase) -> Iterator[tuple[str, Route]]:
    described = _described_services(code)
    paths = own_paths(code, lambda path: language_of(path) in _SERVING) if described else []
    found: dict[str, list[tuple[str, Route]]] = defaultdict(list)
    for path, servers in read_all(code, FileReader("grpc-servers", Reading[_Server], _read), paths).items():
        for server in servers:
            # Generated JavaScript adds a word to the name.
            if candidates := described.get(server.service) or described.get(server.service.removesuffix("Service")):
                for route in _routes(_best_match(candidates, path, server), server):
                    found[route.route].append((path, route))
    for places in found.values():
        yield from [(path, route) for path, route in places if route.handler] or places


def _described_services(code: Codebase) -> dict[str, list[tuple[str, Service]]]:
    paths = own_paths(code, lambda path: path.endswith(".proto"))
    described = defaultdict(list)
    for path, services in read_all(code, FileReader("proto", Reading[Service], read_services), paths).items():
        for service in services:
            if not service.package.startswith(_PLUMBING):
                described[service.name].append((path, service))
    return described


def _best_match(candidates: list[tuple[str, Service]], path: str, server: _Server) -> Service:
    def fit(candidate: tuple[str, Service]) -> tuple[int, int]:
        proto, service = candidate
        defined = sum(_folded(method) in server.functions for method in service.methods)
        return defined, len(os.path.commonpath([proto, path]))

    return max(candidates, key=fit)[1]


def _routes(service: Service, server: _Server) -> Iterator[Route]:
    name = f"{service.package}.{service.name}".lstrip(".")
    for method in service.methods:
        handler, quote = server.functions.get(_folded(method), (None, server.quote))
        yield Route(f"RPC {name}/{method}", handler, quote)


def _read(path: str, data: bytes) -> Reading[_Server]:
    language = language_of(path) or ""
    sign, pattern = _SERVING[language]
    if not shows(sign, data) or not shows(pattern, data):
        return Reading()
    source = Source(language, data)
    functions = {
        _folded(each.name): (each.name, source.quote(each.name_node))
        for each in reversed(source.definitions)
        if each.node.type not in CLASSES
    }
    quotes: dict[str, str] = {}
    for match in pattern.finditer(source.data):
        group = match.lastindex or 0
        node = source.root.descendant_for_byte_range(*match.span(group))
        if node and not node.type.endswith(("comment", "string_content")):
            quotes.setdefault(match[group].decode(), source.quote(node))
    return Reading([_Server(service, quote, functions) for service, quote in quotes.items()], source.flaw)


def _folded(name: str) -> str:
    return name.replace("_", "").lower()
