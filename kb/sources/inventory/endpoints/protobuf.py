"""The services that a .proto file describes."""

import re

from msgspec import Struct

from kb.base.text import decode_text
from kb.sources.inventory.reading import Flaw, Reading, line_at

_TOKEN = re.compile(
    r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|[{}]"""
    r"|\b(?P<word>package|service|rpc)\s+(?P<name>[\w.]+)(?=\s*[;{(])"
)


class Service(Struct, array_like=True):
    package: str
    name: str
    methods: list[str]


def read_services(_path: str, data: bytes) -> Reading[Service]:
    text = decode_text(data)
    package, depth = "", 0
    services: list[Service] = []
    for token in _TOKEN.finditer(text):
        depth += (token[0] == "{") - (token[0] == "}")
        if token["word"] == "package" and not depth:
            package = token["name"]
        elif token["word"] == "service" and not depth:
            services.append(Service(package, token["name"], []))
        elif token["word"] == "rpc" and services:
            services[-1].methods.append(token["name"])
    return Reading(services, Flaw("the braces do not match", line_at(text, len(text) - 1)) if depth else None)
