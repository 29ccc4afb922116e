"""Frameworks in which a class is annotated with a prefix, and its methods with routes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from kb.sources.inventory.endpoints.declaring import JAVASCRIPT, Framework, declared, verbs_in
from kb.sources.inventory.endpoints.routes import ANY, Route, verb_named
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.nodes import CLASSES
from kb.sources.inventory.syntax.source import Definition, Source
from kb.sources.inventory.syntax.values import texts_of

_CLIENTS = frozenset({"FeignClient", "RegisterRestClient", "Client"})
_JVM = ("java", "kotlin")


@dataclass(frozen=True)
class _Style:
    # The annotation that gives a class its prefix. On a method it gives a path.
    path: str
    # Matches the annotations that name a verb, and captures it.
    verb: str | None = None
    # Whether a verb's annotation may hold a path. Where it may not, one that does is a client's.
    verb_has_path: bool = True
    # Whether a path with no verb serves them all.
    path_suffices: bool = True
    # A method's path that starts so ignores the class's prefix.
    absolute: tuple[str, ...] = ()
    # Whether a method with no path at all is routed by a convention that is set elsewhere.
    has_conventions: bool = False

    def routes(self, source: Source) -> Iterator[Route]:
        for method in source.definitions:
            if method.owner and method.node.type not in CLASSES and (annotations := source.annotations(method)):
                on_class = source.annotations(method.owner)
                if _CLIENTS.isdisjoint(call.name for call in on_class):
                    prefixes = [path for call in on_class if call.name == self.path for path in _paths(source, call)]
                    yield from self._routes_of(source, method, annotations, prefixes or [""])

    def _routes_of(
        self, source: Source, method: Definition, annotations: list[Call], prefixes: list[str]
    ) -> Iterator[Route]:
        for verbs, call in self._mappings(source, annotations):
            at = call.option("value", "path") or call.first or method.name_node
            for prefix, path in product(prefixes, _paths(source, call)):
                pieces = [path.lstrip("~")] if path.startswith(self.absolute) else [prefix, path]
                if any(pieces) or call.first or not self.has_conventions:
                    yield from declared(source, at, verbs, [_fill_in(piece, method) for piece in pieces], method.name)

    def _mappings(self, source: Source, annotations: list[Call]) -> list[tuple[list[str], Call]]:
        """Verbs, each with the annotation that holds their path."""
        paths = [call for call in annotations if call.name == self.path]
        mappings = []
        for call in annotations:
            match = re.fullmatch(self.verb, call.name) if self.verb else None
            if match and (verbs := verb_named(match[1])) and (self.verb_has_path or not call.first):
                mappings += [(verbs, holder) for holder in ([call] if call.first or not paths else paths)]
        if mappings or not self.path_suffices:
            return mappings
        return [(verbs_in(source, call.option("method", "methods")) or [ANY], call) for call in paths]


def _paths(source: Source, call: Call) -> list[str]:
    given = call.option("value", "path", "template") or call.first
    return texts_of(source, given) if given else [""]


def _fill_in(path: str, method: Definition) -> str:
    controller = method.owner.name.removesuffix("Controller") if method.owner else ""
    return path.replace("[controller]", controller).replace("[action]", method.name.removesuffix("Async"))


SPRING = Framework(
    _JVM,
    re.compile(rb"@(?:Request|Get|Post|Put|Patch|Delete)Mapping"),
    _Style("RequestMapping", r"(\w+)Mapping").routes,
)
JAX_RS = Framework(
    _JVM, re.compile(rb"\.ws\.rs\."), _Style("Path", r"([A-Z]+)", verb_has_path=False, path_suffices=False).routes
)
NESTJS = Framework(
    JAVASCRIPT, re.compile(rb"@Controller\("), _Style("Controller", r"([A-Z][a-z]+)", path_suffices=False).routes
)
ASPNET = Framework(
    ("csharp",),
    re.compile(rb"[\[ ](?:Http(?:Get|Post|Put|Patch|Delete|Head|Options)[\](,]|Route\()"),
    _Style("Route", r"Http(\w+)", absolute=("/", "~/"), has_conventions=True).routes,
)
SYMFONY = Framework(("php",), re.compile(rb"#\[Route\("), _Style("Route").routes)
