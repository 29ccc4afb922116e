"""Django's URL patterns, and the routers of its REST framework."""

import re
from collections.abc import Iterator

from kb.sources.inventory.endpoints.declaring import Framework, declared, handler_name
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import ANY, Route
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.nodes import written
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of

_PATTERNS = frozenset({"path", "re_path", "url"})


def _routes(source: Source) -> Iterator[Route]:
    prefixes = Prefixes(source, groups=_PATTERNS, mounts={"include"})
    for call in source.calls:
        path = text_of(source, call.first)
        view = call.option("view") or next(iter(call.arguments[1:]), None)
        if path is None or view is None:
            continue
        if call.name in _PATTERNS and not re.match(r"include\(|.*\.urls$", written(view)):
            paths = [[*prefixes.of(call), path]]
        elif _registers_view_set(source, call):
            paths = [[path], [path, "{pk}"]]
        else:
            continue
        for pieces in paths:
            bare = [piece.removeprefix("^").removesuffix("$").removesuffix("/?") for piece in pieces]
            yield from declared(source, call.arguments[0], [ANY], bare, handler_name(source, view))


def _registers_view_set(source: Source, call: Call) -> bool:
    return call.name == "register" and source.chain(call)[-1].name.endswith("Router")


DJANGO = Framework(("python",), re.compile(rb"urlpatterns"), _routes)
