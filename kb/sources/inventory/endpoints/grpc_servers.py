"""Finds where one file implements or registers a gRPC service."""

import re

from msgspec import Struct

from kb.sources.code.grammars import language_of
from kb.sources.inventory.endpoints.declaring import JAVASCRIPT
from kb.sources.inventory.reading import Reading, shows
from kb.sources.inventory.syntax.nodes import CLASSES
from kb.sources.inventory.syntax.source import Source

# Go spreads a type's methods over the files of its package. Such a file names no service.
_GO_METHOD = rb"\) ()[A-Z]\w*\(\w+ context\.Context, \w+ \*\w+\."
# Languages, a quick sign, and how a service is implemented or registered, with its name captured.
_ROWS = (
    (("go",), rb"Server|context\.", rb"(?<!func )\b(?:Register|Unimplemented)(\w+)Server\b|" + _GO_METHOD),
    (("python",), rb"Servicer", rb"\badd_(\w+)Servicer_to_server\(|\bclass \w+\((?:\w+\.)*(\w+)Servicer\b"),
    (("java", "kotlin"), rb"ImplBase", rb"(?:extends|:)\s+(?:\w+\.)*(\w+?)(?:Coroutine)?ImplBase\b"),
    (("csharp",), rb"ServerCallContext", rb":\s*(?:\w+\.)*(\w+)Base\b"),
    (JAVASCRIPT, rb"\.addService\(|@Grpc", rb"\.addService\(\s*(?:\w+\.)*?(\w+)(?:\.service)?,|@Grpc\w+\(['\"](\w+)"),
    (("rust",), rb"tonic", rb"\b(\w+)Server::new\(|\bimpl (?:\w+::)*(\w+) for\b"),
    (("cpp", "ruby"), rb"::(?:Callback|Async)?Service\b", rb"(?:public|<) +(?:\w*::)*(\w+)::\w*Service\b"),
    (("php",), rb"GRPC", rb"\bimplements +(\w+)Interface\b"),
)
SERVING = {language: (re.compile(sign), re.compile(pattern)) for names, sign, pattern in _ROWS for language in names}


class Server(Struct, array_like=True):
    service: str
    quote: str
    # The name and the quote of each function in the file, by its `folded` name.
    functions: dict[str, tuple[str, str]]


def read_servers(path: str, data: bytes) -> Reading[Server]:
    language = language_of(path) or ""
    sign, pattern = SERVING[language]
    if not shows(sign, data) or not shows(pattern, data):
        return Reading()
    source = Source(language, data)
    functions = {
        folded(each.name): (each.name, source.quote(each.name_node))
        for each in reversed(source.definitions)
        if each.node.type not in CLASSES
    }
    quotes: dict[str, str] = {}
    for match in pattern.finditer(source.data):
        group = match.lastindex or 0
        node = source.root.descendant_for_byte_range(*match.span(group))
        if node and not node.type.endswith(("comment", "content")):
            quotes.setdefault(match[group].decode(), source.quote(node))
    return Reading([Server(service, quote, functions) for service, quote in quotes.items()], source.flaw)


def folded(name: str) -> str:
    """Each language spells a method's name in its own case."""
    return name.replace("_", "").lower()
