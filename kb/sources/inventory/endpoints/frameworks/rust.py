"""actix-web, axum and Rocket."""

import re
from collections.abc import Iterator

from kb.sources.inventory.endpoints.declaring import Framework, declared, handler_name
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import Route, verb_named
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.nodes import written
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of


def _routes(source: Source) -> Iterator[Route]:
    prefixes = Prefixes(source, groups={"scope", "resource"}, mounts={"nest", "service", "configure", "merge"})
    yield from _attribute_routes(source, prefixes)
    for call in source.calls:
        if call.name == "route" and call.arguments and (serving := source.call_at(call.arguments[-1])):
            yield from _method_routes(source, call, serving, prefixes.of(call))


def _attribute_routes(source: Source, prefixes: Prefixes) -> Iterator[Route]:
    services = {written(call.first): call for call in source.calls if call.name == "service"}
    for function in source.definitions:
        for call in source.annotations(function):
            if (verbs := verb_named(call.name)) and (path := text_of(source, call.first)) is not None:
                prefix = prefixes.of(services[function.name]) if function.name in services else []
                yield from declared(source, call.arguments[0], verbs, [*prefix, path.partition("?")[0]], function.name)


def _method_routes(source: Source, call: Call, serving: Call, prefix: list[str]) -> Iterator[Route]:
    """`serving` is such as `get(list).post(create)` or `web::get().to(list)`."""
    path = text_of(source, call.first) if len(call.arguments) > 1 else ""
    if path is not None:
        for link in source.chain(serving):
            handler = handler_name(source, link.first or serving.first)
            yield from declared(source, call.arguments[0], verb_named(link.name), [*prefix, path], handler)


RUST = Framework(("rust",), re.compile(rb"#\[(?:\w+::)?(?:get|post|put|patch|delete)\(|\.route\("), _routes)
