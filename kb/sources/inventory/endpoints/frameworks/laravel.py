"""Laravel, Lumen and Slim."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kb.sources.inventory.endpoints.declaring import Framework, declared, verbs_in
from kb.sources.inventory.endpoints.frameworks.resources import actions, singular
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import Route, verb_named
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.nodes import written
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import items_of, text_of, texts_of

if TYPE_CHECKING:
    from tree_sitter import Node

_ROUTER = re.compile(r"\\?Route|\$(?:app|group|router?|routes)")
_ACTIONS = ("index", "create", "store", "show", "edit", "update", "destroy")
_FORMS = frozenset({"create", "edit"})


def _routes(source: Source) -> Iterator[Route]:
    prefixes = Prefixes(source, groups={"group", "prefix"})
    for call in source.calls:
        if len(call.arguments) < 2 or not any(_ROUTER.fullmatch(written(link.receiver)) for link in source.chain(call)):
            continue
        listed = verbs_in(source, call.first) if call.name in ("match", "map") else []
        at = call.arguments[bool(listed)]
        if (path := text_of(source, at)) is None:
            continue
        handler = _handler(source, call.arguments[-1 if listed else 1])
        if call.name in ("resource", "apiResource"):
            for action, verbs, full in _resource_actions(source, call, path):
                yield from declared(source, at, verbs, [*prefixes.of(call), full], handler and f"{handler}.{action}")
        else:
            # Slim puts optional parts in square brackets.
            pieces = [*prefixes.of(call), path.replace("[/", "/").rstrip("]")]
            yield from declared(source, at, listed or verb_named(call.name), pieces, handler)


def _resource_actions(source: Source, call: Call, name: str) -> list[tuple[str, list[str], str]]:
    options = dict(call.options)
    link = call
    while following := source.call_at(link.node.parent):
        link = following
        options.setdefault(link.name, link.first or link.node)
    wanted = set(texts_of(source, options.get("only")) or _ACTIONS) - set(texts_of(source, options.get("except")))
    if call.name == "apiResource":
        wanted -= _FORMS
    member = "/".join(f"{part}/{{{singular(part.rpartition('/')[2])}}}" for part in name.split("."))
    return [action for action in actions(_ACTIONS, member.rpartition("/")[0], member) if action[0] in wanted]


def _handler(source: Source, node: Node) -> str | None:
    words = [text_of(source, item) or written(item).removesuffix("::class") for item in items_of(source, node)]
    name = re.sub(r"[@:]+", ".", ".".join(words))
    return name if re.fullmatch(r"[\w.\\]+", name) else None


LARAVEL = Framework(
    ("php",), re.compile(rb"Route::|\$(?:app|group|router?|routes)->(?:get|post|put|patch|delete|any|map)\("), _routes
)
