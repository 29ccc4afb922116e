"""Rails's routes.rb."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.sources.inventory.endpoints.declaring import Framework, declared, verbs_in
from kb.sources.inventory.endpoints.frameworks.resources import actions, singular
from kb.sources.inventory.endpoints.routes import ANY, Route, verbs_among
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of, texts_of

_ACTIONS = ("index", "new", "create", "show", "edit", "update", "destroy")


class _Scope(NamedTuple):
    """The paths under which a block's routes lie: plain ones, and those `on` a member or the collection."""

    nested: str = ""
    member: str = ""
    collection: str = ""


def _routes(source: Source) -> Iterator[Route]:
    scopes: dict[Call | None, _Scope] = {None: _Scope()}
    for call in source.calls:
        outer = scopes[call.within]
        scopes[call] = _enter(source, call, outer, text_of(source, call.first))
        if call.receiver:
            continue
        if call.name in ("resources", "resource"):
            yield from _resource_routes(source, call, outer)
        else:
            yield from _single_routes(source, call, outer)


def _enter(source: Source, call: Call, outer: _Scope, name: str | None) -> _Scope:
    path = f"{outer.nested}/{text_of(source, call.option('path')) or name or ''}"
    key = text_of(source, call.option("param")) or "id"
    match call.name:
        case "resources":
            return _Scope(f"{path}/:{singular(name or '')}_{key}", f"{path}/:{key}", path)
        case "resource":
            return _Scope(path, path, path)
        case "namespace" | "scope":
            return outer._replace(nested=path)
        case "member":
            return outer._replace(nested=outer.member)
        case "collection":
            return outer._replace(nested=outer.collection)
    return outer


def _resource_routes(source: Source, call: Call, outer: _Scope) -> Iterator[Route]:
    only = texts_of(source, call.option("only")) if call.option("only") else _ACTIONS
    wanted = set(only) - set(texts_of(source, call.option("except")))
    if call.name == "resource":
        wanted.discard("index")
    for at in call.arguments:
        if name := text_of(source, at):
            scope = _enter(source, call, outer, name)
            for action, verbs, path in actions(_ACTIONS, scope.collection, scope.member):
                if action in wanted:
                    yield from declared(source, at, verbs, [path], f"{name}#{action}")


def _single_routes(source: Source, call: Call, outer: _Scope) -> Iterator[Route]:
    verbs = verbs_in(source, call.option("via")) or [ANY] if call.name == "match" else verbs_among([call.name])
    at, path, target = call.first, text_of(source, call.first), call.option("to", "action")
    if call.name == "root":
        at, verbs, path, target = call.name_node, ["GET"], "", target or call.first
    elif at is None and call.options:
        # As in `get "about" => "pages#about"`.
        path, target = next(iter(call.options.items()))
        at = target
    if at and path is not None:
        prefix = outer._asdict().get(text_of(source, call.option("on")) or "", outer.nested)
        yield from declared(source, at, verbs, [prefix, re.sub(r"\([^()]*\)", "", path)], text_of(source, target))


RAILS = Framework(("ruby",), re.compile(rb"\.routes\.draw"), _routes)
