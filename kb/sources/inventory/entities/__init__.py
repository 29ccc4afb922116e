"""The tables that a repository's SQL scripts make, and the foreign keys between them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

from kb.sources.codebase import Codebase, FileReader
from kb.sources.facts import FoundEdge, FoundNode, Graph
from kb.sources.inventory.entities.changes import Change
from kb.sources.inventory.entities.layout import dialect_of, is_forward_script, owner_of, running_order
from kb.sources.inventory.entities.schema import Schema
from kb.sources.inventory.entities.scripts import read_script
from kb.sources.inventory.reading import Reading, own_paths, read_all

T = TypeVar("T")


def find_entities(code: Codebase) -> Graph:
    """An entity's name starts with its owner's folder. A table that is given in several dialects is one entity."""
    scripts = read_all(code, FileReader("sql", Reading[Change], read_script), own_paths(code, is_forward_script))
    nodes: dict[str, FoundNode] = {}
    edges: dict[tuple[str, str], FoundEdge] = {}
    for owner, schema in _schemas(scripts):
        for found in _nodes(owner, schema):
            node = nodes.setdefault(found.name, found)
            node.columns, node.evidence = _merged(node.columns, found.columns), _merged(node.evidence, found.evidence)
        for key in _edges(owner, schema):
            edge = edges.setdefault((key.source, key.target), key)
            edge.through, edge.evidence = _merged(edge.through, key.through), _merged(edge.evidence, key.evidence)
    return Graph([nodes[name] for name in sorted(nodes)], [edges[ends] for ends in sorted(edges)])


def _schemas(scripts: dict[str, list[Change]]) -> Iterator[tuple[str, Schema]]:
    """One for each owner and dialect. A script that names no dialect runs in each."""
    by_owner = defaultdict(list)
    for path in sorted(scripts, key=running_order):
        by_owner[owner_of(path)].append(path)
    for owner, paths in by_owner.items():
        for dialect in sorted(set(map(dialect_of, paths)) - {""}) or [""]:
            schema = Schema()
            for path in paths:
                for change in scripts[path] if dialect_of(path) in ("", dialect) else []:
                    schema.apply(path, change)
            yield owner, schema


def _nodes(owner: str, schema: Schema) -> Iterator[FoundNode]:
    for name, table in schema.tables.items():
        columns, evidence = tuple(table.columns.values()), tuple(table.evidence.values())
        yield FoundNode(kind="entity", name=posixpath.join(owner, name), columns=columns, evidence=evidence)


def _edges(owner: str, schema: Schema) -> Iterator[FoundEdge]:
    for name, table in schema.tables.items():
        for key in table.keys.values():
            if target := schema.find(key.target, beside=name):
                yield FoundEdge(
                    source=posixpath.join(owner, name),
                    kind="relates_to",
                    target=posixpath.join(owner, target),
                    through=tuple(table.columns.get(column, column) for column in key.columns),
                    evidence=(key.evidence,),
                )


def _merged(first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
    """Dialects differ in letter case."""
    known = {str(each).lower() for each in first}
    return first + tuple(each for each in second if str(each).lower() not in known)
