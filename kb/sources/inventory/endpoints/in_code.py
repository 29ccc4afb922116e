"""Endpoints from the route declarations in code."""

from collections.abc import Iterator

from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase, FileReader
from kb.sources.inventory.endpoints.frameworks import FRAMEWORKS
from kb.sources.inventory.endpoints.routes import Route
from kb.sources.inventory.reading import Reading, own_paths, read_all, shows
from kb.sources.inventory.syntax.source import Source

_LANGUAGES = frozenset(language for framework in FRAMEWORKS for language in framework.languages)


def declared_routes(code: Codebase) -> Iterator[tuple[str, Route]]:
    paths = own_paths(code, lambda path: language_of(path) in _LANGUAGES)
    for path, routes in read_all(code, FileReader("routes", Reading[Route], _read), paths).items():
        yield from ((path, route) for route in routes)


def _read(path: str, data: bytes) -> Reading[Route]:
    language = language_of(path) or ""
    frameworks = [each for each in FRAMEWORKS if language in each.languages and shows(each.sign, data)]
    if not frameworks:
        return Reading()
    source = Source(language, data)
    return Reading([route for framework in frameworks for route in framework.routes(source)], source.flaw)
