"""Lets a node keep its id, and so its edits or its dismissal, when it is renamed or its folder moves."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping

from kb.records.graph import Node, node_id
from kb.records.types import LedgerEntry


def sketch_of(node: Node) -> str:
    """What says that two nodes are one when their names do not: a service's code, or a table's own name and shape."""
    if node.kind in ("entity", "resource"):
        clues = [node.short_name, node.technology, node.columns]
    elif node.kind == "service" and node.folder:
        clues = [node.repo, node.folder]
    else:
        return ""
    return hashlib.sha256(ascii(clues).encode()).hexdigest()[:12]


def assign_ids(nodes: list[Node], entries: Mapping[str, LedgerEntry]) -> None:
    """By name first. What is left pairs off by sketch, but only where there is no choice."""
    new, old = list(nodes), dict(entries)
    tests: list[tuple[Callable[[Node], Hashable], Callable[[LedgerEntry], Hashable]]] = [
        (lambda node: node.name, lambda entry: entry.title),
        (sketch_of, lambda entry: entry.sketch),
    ]
    for of_node, of_entry in tests:
        sides: dict[Hashable, tuple[list[Node], list[str]]] = defaultdict(lambda: ([], []))
        for node in new:
            sides[node.kind, of_node(node)][0].append(node)
        for entry in old.values():
            if clue := of_entry(entry):
                sides[entry.kind, clue][1].append(entry.id)
        new = []
        for found, known in sides.values():
            if len(found) == len(known) == 1:
                found[0].id = old.pop(known[0]).id
            else:
                new += found
    for node in new:
        # Its usual id may belong to a node that had its name before.
        if node.id in entries and node.id not in old:
            node.id = node_id(node.kind, f"{node.name} {sketch_of(node)}")
