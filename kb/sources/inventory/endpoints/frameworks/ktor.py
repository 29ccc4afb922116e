"""Ktor's routing blocks."""

import re
from collections.abc import Iterator

from kb.sources.inventory.endpoints.declaring import Framework, declared
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import Route, verbs_among
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of


def _routes(source: Source) -> Iterator[Route]:
    prefixes = Prefixes(source, groups={"route"})
    for call in source.calls:
        if call.body and not call.receiver and (verbs := verbs_among([call.name])):
            pieces = prefixes.of(call)
            if (path := text_of(source, call.first)) is not None:
                yield from declared(source, call.arguments[0], verbs, [*pieces, path], None)
            elif pieces and not call.first:
                yield from declared(source, call.name_node, verbs, pieces, None)


KTOR = Framework(("kotlin",), re.compile(rb"io\.ktor\.(?:server\.)?routing"), _routes)
