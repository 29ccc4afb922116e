"""Flask, FastAPI, and others that decorate a function with its route."""

import re
from collections.abc import Iterator

from kb.sources.inventory.endpoints.declaring import Framework, declared, handler_name, verbs_in
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import Route, verbs_among
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of

_ADDERS = ("add_url_rule", "add_api_route")
_TAKING_METHODS = ("route", "api_route", "websocket", *_ADDERS)


class _Prefixes(Prefixes):
    def given_by(self, call: Call) -> str | None:
        # A blueprint's first argument is its name.
        return super().given_by(call) if call.name == "mount" or call.option("prefix", "url_prefix") else None

    def steps(self, call: Call) -> list[Call]:
        steps = super().steps(call)
        # The prefix given when a blueprint is registered replaces its own.
        replaced = len(steps) > 1 and steps[1].name == "register_blueprint" and self.given_by(steps[1])
        return steps[1:] if replaced else steps


def _routes(source: Source) -> Iterator[Route]:
    prefixes = _Prefixes(source, {"APIRouter", "Blueprint"}, {"include_router", "register_blueprint", "mount"})
    for call, handler in _declarations(source):
        at = call.first or call.option("path", "rule")
        path = text_of(source, at)
        if at and call.receiver and path is not None and path[:1] in ("", "/"):
            yield from declared(source, at, _verbs(source, call), [*prefixes.of(call), path], handler)


def _declarations(source: Source) -> Iterator[tuple[Call, str | None]]:
    for definition in source.definitions:
        yield from ((call, definition.name) for call in source.annotations(definition))
    for call in source.calls:
        if call.name in _ADDERS and call.arguments:
            yield call, handler_name(source, call.option("view_func") or call.arguments[-1])


def _verbs(source: Source, call: Call) -> list[str]:
    if call.name in _TAKING_METHODS:
        return verbs_in(source, call.option("methods")) or ["GET"]
    return verbs_among([call.name])


FLASK = Framework(
    ("python",),
    re.compile(rb"@[\w.]+\.(?:route|api_route|websocket|get|post|put|patch|delete)\(|\.add_(?:url_rule|api_route)\("),
    _routes,
)
