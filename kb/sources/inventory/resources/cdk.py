"""The constructs that AWS CDK code makes, in any of its languages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kb.sources.code.grammars import language_of
from kb.sources.codebase import Codebase, FileReader
from kb.sources.inventory.reading import Reading, own_paths, read_all, shows
from kb.sources.inventory.resources.cdk_imports import imported_libraries
from kb.sources.inventory.resources.parts import Part, Placed, Reference, in_file
from kb.sources.inventory.syntax.calls import Call
from kb.sources.inventory.syntax.nodes import descendants, written
from kb.sources.inventory.syntax.source import Source
from kb.sources.inventory.syntax.values import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LANGUAGES = frozenset({"javascript", "typescript", "python", "java", "csharp", "go"})
_SIGN = re.compile(rb"aws-cdk|aws_cdk|awscdk|Amazon\.CDK\.AWS")
_SCOPE = re.compile(r"this|self|\w*(?:scope|stack|Stack|construct)")
_VARIABLES = frozenset({"identifier", "shorthand_property_identifier", "member_expression", "attribute"})


def cdk_parts(code: Codebase) -> Iterator[Placed]:
    paths = own_paths(code, lambda path: language_of(path) in _LANGUAGES)
    for path, parts in read_all(code, FileReader("cdk", Reading[Part], _read), paths).items():
        yield from (in_file(path, part) for part in parts)


def _read(path: str, data: bytes) -> Reading[Part]:
    if not shows(_SIGN, data):
        return Reading()
    source = Source(language_of(path) or "", data)
    constructs = _constructs(source)
    for call in source.calls:
        if owner := constructs.get(source.chain(call)[-1]):
            for used, quote in _used_by(source, call, constructs):
                # As in `table.grantReadData(worker)`, where the worker uses the table.
                user, target = (used, owner) if call.name.lower().startswith("grant") else (owner, used)
                user.references.append(Reference(call.name, target.address, quote))
    return Reading(list(constructs.values()), source.flaw)


def _constructs(source: Source) -> dict[Call, Part]:
    libraries = imported_libraries(source)
    constructs: dict[Call, Part] = {}
    uses: Counter[str] = Counter()
    for call in source.calls:
        if len(call.arguments) < 2 or not _SCOPE.fullmatch(written(call.first)):
            continue
        # Go wraps the id in `jsii.String`.
        wrapper = source.call_at(call.arguments[1])
        name = text_of(source, wrapper.first if wrapper else call.arguments[1])
        if name and (technology := _technology(source, call, libraries)):
            # Two stacks in one file may use the same id.
            uses[name] += 1
            address = name if uses[name] == 1 else f"{name}-{uses[name]}"
            constructs[call] = Part(address, technology, source.quote(call.arguments[1]), [])
    return constructs


def _technology(source: Source, call: Call, libraries: dict[str, str]) -> str | None:
    words = f"{written(call.receiver)}.{call.name}".removesuffix(".Builder.create").strip(".").split(".")
    kind = words[-1].removeprefix("New")
    if not kind[:1].isupper() or "From" in kind:
        return None
    if source.language == "csharp":
        # A `using` does not name what it brings in.
        return kind if call.node.type == "object_creation_expression" and not kind.endswith("Stack") else None
    qualifier = words[-2] if len(words) > 1 else kind
    library = qualifier if qualifier.startswith("aws_") else libraries.get(qualifier) or libraries.get(kind)
    return f"{library}.{kind}" if library else None


def _used_by(source: Source, call: Call, constructs: dict[Call, Part]) -> Iterator[tuple[Part, str]]:
    """The constructs that the call's arguments name, directly or through variables."""
    waiting: list[tuple[Node, Node | None]] = [(node, None) for node in (*call.arguments, *call.options.values())]
    seen = set()
    while waiting:
        expression, mention = waiting.pop()
        maker = source.call_at(expression)
        if maker and (construct := constructs.get(source.chain(maker)[-1])):
            # An earlier argument on the line may hold a version.
            yield construct, source.quote(mention or maker.name_node).rpartition(",")[2].strip()
            continue
        for node in descendants(expression):
            if node.type in _VARIABLES and (value := source.value_of(node)) and value.id not in seen:
                seen.add(value.id)
                waiting.append((value, mention or node))
