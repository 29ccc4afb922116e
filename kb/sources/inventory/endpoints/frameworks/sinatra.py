"""Sinatra's routes."""

import re
from collections.abc import Iterator

from kb.sources.inventory.endpoints.declaring import Framework, declared
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import Route, verbs_among
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of


def _routes(source: Source) -> Iterator[Route]:
    prefixes = Prefixes(source, groups={"namespace"})
    for call in source.calls:
        if call.body and not call.receiver and (path := text_of(source, call.first)) and path.startswith("/"):
            yield from declared(source, call.arguments[0], verbs_among([call.name]), [*prefixes.of(call), path], None)


SINATRA = Framework(("ruby",), re.compile(rb"(?:get|post|put|patch|delete)[ (]+['\"]/.{0,200}(?: do\b|\{)"), _routes)
