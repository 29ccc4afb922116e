"""Express, Fastify, and the routers that copy them, such as Koa's and Hono."""

import re
from collections.abc import Iterator

from kb.sources.inventory.endpoints.declaring import JAVASCRIPT, Framework, declared, handler_name, verbs_in
from kb.sources.inventory.endpoints.prefixes import Prefixes
from kb.sources.inventory.endpoints.routes import Route, verb_named
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.nodes import written
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of, texts_of

_MAKER = re.compile(r"express|fastify|\w*router|\w*hono|createServer|polka|elysia", re.IGNORECASE)
_ROUTER_NAME = re.compile(r"(?:\w+\.)?\w*(?:app|router|routes?|server|fastify)", re.IGNORECASE)
_TAKES_A_REQUEST = re.compile(r"(?:async\s*+)?(?:function\s*+\w*\s*+)?\(?\s*+_?(?:req|request|ctx)\b")


def _routes(source: Source) -> Iterator[Route]:
    prefixes = Prefixes(source, groups={"route", "basePath", "Router"}, mounts={"use", "register", "route"})
    for call in source.calls:
        verbs = verbs_in(source, call.option("method")) if call.name == "route" else verb_named(call.name)
        if not verbs or not call.first or not _is_on_a_router(source, call):
            continue
        handler = handler_name(source, call.option("handler") or call.arguments[-1])
        at = call.option("url", "path") if call.name == "route" else call.first
        paths = [path for path in texts_of(source, at) if path.startswith(("/", "*"))]
        if at and paths and (len(call.arguments) > 1 or call.name == "route"):
            for path in paths:
                yield from declared(source, at, verbs, [*prefixes.of(call), path], handler)
        elif _follows_a_path(source, call):
            yield from declared(source, call.name_node, verbs, prefixes.of(call), handler)


def _follows_a_path(source: Source, call: Call) -> bool:
    """As in `router.route("/a").get(handler)`."""
    return any(link.name == "route" and text_of(source, link.first) for link in source.chain(call)[1:])


def _is_on_a_router(source: Source, call: Call) -> bool:
    origin = source.chain(call)[-1]
    if _MAKER.fullmatch(origin.name) or _ROUTER_NAME.fullmatch(written(call.receiver)):
        return True
    return bool(_ROUTER_NAME.fullmatch(written(origin.receiver)) or _TAKES_A_REQUEST.match(written(call.body)))


EXPRESS = Framework(
    JAVASCRIPT,
    re.compile(rb"\.(?:(?:get|post|put|patch|delete|all)(?:<[^()]{0,200}>)?\(\s*\[?['\"`][/*$]|route\()|express\(\)"),
    _routes,
)
