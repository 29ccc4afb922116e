"""What a framework's reader is, and the steps that such readers share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from kb.sources.inventory.endpoints.routes import Route, spell, verbs_among
from kb.sources.inventory.syntax.nodes import written
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import items_of, last_name, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

JAVASCRIPT = ("javascript", "typescript", "tsx")
_NAME = re.compile(r"[\w.:@#\\]+")
_HANDLER = re.compile(r"[\w.]*[hH]andle")
_MAKER = re.compile(r"new|make|create|handle(?!rFunc)", re.IGNORECASE)


class Framework(NamedTuple):
    languages: tuple[str, ...]
    # A file without it is not parsed.
    sign: re.Pattern[bytes]
    routes: Callable[[Source], Iterable[Route]]


def declared(source: Source, at: Node, verbs: list[str], pieces: list[str], handler: str | None) -> Iterator[Route]:
    return (Route(spell(verb, *pieces), handler, source.quote(at)) for verb in verbs)


def verbs_in(source: Source, *nodes: Node | None) -> list[str]:
    items = [item for node in nodes for item in items_of(source, node)]
    return verbs_among([text_of(source, item) or last_name(item) for item in items])


def handler_name(source: Source, node: Node | None) -> str | None:
    """The function's name, from inside whatever wraps it, or its maker's. One that is written in place has none."""
    while call := source.call_at(node):
        if call.name in ("bind", "as_view"):
            node = call.receiver
        elif wrapped := next((each for each in call.arguments if _HANDLER.match(written(each))), None):
            node = wrapped
        elif len(call.arguments) == 1 and not _MAKER.match(call.name):
            node = call.first
        else:
            return call.name
    name = written(node).strip("'\"")
    return name if _NAME.fullmatch(name) else None
