"""Go's net/http, gorilla, gin, echo, chi and fiber."""

import re
from collections.abc import Iterator

from kb.sources.inventory.endpoints.declaring import Framework, declared, handler_name, verbs_in
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import ANY, Route, verb_named, verbs_among
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.nodes import written
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of

_HANDLERS = frozenset({"Handle", "HandleFunc", "Method", "MethodFunc"})
_FUNCTION_VALUES = frozenset({"identifier", "selector_expression", "func_literal", "call_expression"})


def _routes(source: Source) -> Iterator[Route]:
    prefixes = Prefixes(source, groups={"Group", "Route", "PathPrefix"}, mounts={"Mount"})
    limits = _verb_limits(source)
    for call in source.calls:
        if len(call.arguments) < 2 or not (call.name in _HANDLERS or _is_verb_route(call)):
            continue
        leading = verbs_in(source, call.first) if len(call.arguments) > 2 else []
        at = call.arguments[bool(leading)]
        pattern = text_of(source, at)
        verb, _, path = (pattern or "").rpartition(" ")
        if pattern is not None and path[:1] in ("", "/", ":"):
            verbs = leading or verb_named(call.name) or verbs_among([verb]) or limits.get(call) or [ANY]
            pieces = [*prefixes.of(call), path.removesuffix("{$}")]
            yield from declared(source, at, verbs, pieces, handler_name(source, call.arguments[-1]))


def _is_verb_route(call: Call) -> bool:
    """A client's call looks the same, but its result is used."""
    if not verb_named(call.name) or "client" in written(call.receiver).lower():
        return False
    parent = call.node.parent
    return bool(parent and parent.type == "expression_statement" and call.arguments[-1].type in _FUNCTION_VALUES)


def _verb_limits(source: Source) -> dict[Call, list[str]]:
    """The verbs that gorilla's `Methods` allows to the calls before it."""
    limiting = [call for call in source.calls if call.name == "Methods"]
    return {link: verbs_in(source, *call.arguments) for call in limiting for link in source.chain(call)}


GO = Framework(
    ("go",),
    re.compile(rb"\.(?:Handle(?:Func)?\(|(?:GET|POST|PUT|PATCH|DELETE|Any)\(|(?:Get|Post|Put|Patch|Delete)\([\"`]/)"),
    _routes,
)
