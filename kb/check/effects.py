"""What a change of code does to the graph: the edges and the dependencies that come and go."""

import re
from typing import NamedTuple

from kb.check.change import Change
from kb.records.graph import Edge, Evidence, Node
from kb.records.types import Problem
from kb.sources.inventory.dependencies import MANIFEST_NAMES

DEPENDS = "depends on"


class Effect(NamedTuple):
    added: bool
    source: str
    # A kind of edge, or DEPENDS.
    verb: str
    target: str
    path: str | None


class Effects(NamedTuple):
    effects: list[Effect]
    # Changed files that may hide more.
    unreadable: list[Problem]


def effects_of(change: Change) -> Effects:
    if not change.sides.before:
        return Effects([], [])
    before, after = change.sides.before[0].graph, change.sides.after.graph
    old, new = _facts(before.nodes), _facts(after.nodes)
    effects = []
    # A fact is not missing from a side where its file just cannot be read.
    for added, has, lacks, lacking in ((True, new, old, before), (False, old, new, after)):
        for key in sorted(has.keys() - lacks.keys()):
            node, edge = has[key]
            evidence = edge.evidence if edge else _unread_in(node, lacking.unreadable)
            if not any(map(lacking.cannot_judge, evidence)):
                paths = sorted((item.path for item in evidence), key=lambda path: path not in change.after)
                effects.append(Effect(added, *key, paths[0] if paths else None))
    return Effects(effects, [problem for problem in after.unreadable if problem.file in change.after])


def _facts(nodes: list[Node]) -> dict[tuple[str, str, str], tuple[Node, Edge | None]]:
    facts: dict[tuple[str, str, str], tuple[Node, Edge | None]] = {}
    for node in nodes:
        facts |= {(node.name, edge.kind.replace("_", " "), edge.to): (node, edge) for edge in node.edges}
        facts |= {(node.name, DEPENDS, name): (node, None) for name in (*node.dependencies, *node.tools)}
    return facts


def _unread_in(node: Node, unreadable: list[Problem]) -> tuple[Evidence, ...]:
    folder = "" if node.folder in (None, ".") else f"{node.folder}/"
    manifests = (one.file for one in unreadable if re.search(MANIFEST_NAMES, one.file))
    return tuple(Evidence(path=path) for path in manifests if path.startswith(folder))
