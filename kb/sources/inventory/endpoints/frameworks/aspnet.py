"""ASP.NET's minimal APIs."""

import re
from collections.abc import Iterator

from kb.sources.inventory.endpoints.declaring import Framework, declared, handler_name
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import ANY, Route, verbs_among
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of


def _routes(source: Source) -> Iterator[Route]:
    prefixes = Prefixes(source, groups={"MapGroup"})
    for call in source.calls:
        if not call.name.startswith("Map") or not call.first:
            continue
        verbs = [ANY] if call.name == "MapHealthChecks" else verbs_among([call.name.removeprefix("Map")])
        if verbs and (path := text_of(source, call.first)) is not None:
            handler = handler_name(source, call.arguments[1]) if len(call.arguments) > 1 and verbs != [ANY] else None
            yield from declared(source, call.first, verbs, [*prefixes.of(call), path], handler)


MINIMAL_APIS = Framework(("csharp",), re.compile(rb"\.Map(?:Get|Post|Put|Patch|Delete|HealthChecks)\("), _routes)
