"""Endpoints from OpenAPI and Swagger documents."""

import re
from collections.abc import Iterator
from typing import Any

from kb.sources.codebase import Codebase, FileReader
from kb.sources.inventory.data_files import is_data_file, quote_key, read_trees
from kb.sources.inventory.endpoints.routes import Route, spell, verbs_among
from kb.sources.inventory.reading import Reading, own_paths, read_all, shows
from kb.sources.trees import items, mapping, text

_SIGN = re.compile(rb"""(?:openapi|swagger)["']? *: *["']?[23]\.""")
# A description that is kept there is of someone else's service.
_CLIENT_FOLDER = re.compile(r"(?:^|/)(?:clients?|external|Connected Services|OpenAPIs)/")


def described_routes(code: Codebase) -> Iterator[tuple[str, Route]]:
    paths = own_paths(code, lambda path: is_data_file(path) and not _CLIENT_FOLDER.search(path))
    for path, routes in read_all(code, FileReader("openapi", Reading[Route], _read), paths).items():
        yield from ((path, route) for route in routes)


def _read(_path: str, data: bytes) -> Reading[Route]:
    documents = read_trees(data) if shows(_SIGN, data) else []
    return Reading(
        [route for each in documents if text(each, "openapi") or text(each, "swagger") for route in _routes(each)]
    )


def _routes(document: Any) -> Iterator[Route]:
    server = text(next(iter(items(document, "servers")), None), "url")
    base = text(document, "basePath") or re.sub(r"^(?:[^/]*//)?[^/]*", "", server)
    for path, operations in mapping(document, "paths").items():
        if path.startswith("/"):
            for verb in verbs_among(list(mapping(operations))):
                handler = text(operations, verb.lower(), "operationId")
                yield Route(spell(verb, base, path), handler or None, quote_key(path))
