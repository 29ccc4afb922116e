"""Finds the edges of a graph that a rule forbids, and the lines that make them."""

import contextlib
from collections.abc import Iterator
from fnmatch import fnmatchcase

from kb.base.errors import Unreadable
from kb.check.change import Change, Version
from kb.check.rules import ANY_SOURCE, Rule
from kb.check.sides import Side
from kb.check.trial import Match, Text, Trial
from kb.check.waivers import waiver_for
from kb.query.system.joining import deleted_edges
from kb.records.evidence import lines_with
from kb.records.graph import Edge, Node
from kb.records.vocabulary import SYSTEM_KINDS
from kb.sources.code.grammars import language_of
from kb.store.objects import Files
from kb.store.store import Store


def match_edges(trials: list[Trial], change: Change) -> None:
    after, false_edges = change.sides.after, _false_edges(change.sides.store)

    def matches(rule: Rule, side: Side) -> list[Match]:
        edges = (pair for pair in _forbidden(rule, side.graph.nodes) if _key(*pair) not in false_edges)
        return [_located(rule, source, edge, change, side.files) for source, edge in edges]

    for trial in trials:
        rule = trial.rule
        if not _sources(rule, after.graph.nodes):
            trial.failures.append("the code has no such service" if "->" in rule.target else "the code has no service")
        unread = (one for one in after.graph.unreadable if one.file in change.after)
        trial.failures += [str(one) for one in unread if not language_of(one.file) or rule.covers(one.file)]
        trial.failures += [str(one) for one in change.sides.left_out if language_of(one.file) and rule.covers(one.file)]
        trial.examined = sum(map(rule.covers, change.after))
        trial.found = matches(rule, after)
        for earlier in change.sides.before if trial.found else ():
            trial.known += matches(rule, earlier)


def unknown_targets(rules: list[Rule], change: Change) -> list[str]:
    """A rule may well forbid what is not there, but so does a slip of the pen."""
    wanted = (rule.ends[1] for rule in rules if rule.kind == "edge")
    return [name for name in wanted if not any(_answers_to(node, name) for node in change.sides.after.graph.nodes)]


def _false_edges(store: Store) -> set[tuple[str, str]]:
    """Those that a reviewer deleted from the graph."""
    reviewed = store.snapshot(store.reviewed)
    return {(reviewed.nodes[key].name, to) for key, edges in deleted_edges(reviewed).items() for _, to in edges}


def _sources(rule: Rule, nodes: list[Node]) -> list[Node]:
    wanted, _ = rule.ends
    return [node for node in nodes if node.kind == "service" and _answers_to(node, wanted)]


def _forbidden(rule: Rule, nodes: list[Node]) -> Iterator[tuple[Node, Edge]]:
    _, wanted = rule.ends
    targets = {node.name for node in nodes if node.kind in SYSTEM_KINDS and _answers_to(node, wanted)}
    for source in _sources(rule, nodes):
        edges = {edge.to: edge for edge in source.edges if edge.to in targets}
        yield from ((source, edge) for edge in edges.values() if _is_covered(rule, source, edge))


def _answers_to(node: Node, pattern: str) -> bool:
    names = filter(None, (node.name, *node.aliases, node.technology))
    return any(fnmatchcase(name.casefold(), pattern.casefold()) for name in names)


def _is_covered(rule: Rule, source: Node, edge: Edge) -> bool:
    """A rule that names its source needs no paths. Otherwise the service's folder counts, or any evidence."""
    paths = [item.path for item in edge.evidence]
    folder = [f"{source.folder}/-"] if source.folder not in (None, ".") else []
    if any(map(rule.reach.exempts, folder or paths)) or (paths and rule.reach.exempts(paths[0])):
        return False
    is_named = rule.ends[0] != ANY_SOURCE
    return is_named or not rule.applies_to or any(map(rule.covers, (*folder, *paths)))


def _key(source: Node, edge: Edge) -> tuple[str, str]:
    return source.name, edge.to


def _located(rule: Rule, source: Node, edge: Edge, change: Change, files: Files) -> Match:
    """The line with a waiver, if there is one, and else one in a file that the change touches."""
    matches = []
    for item in edge.evidence:
        # The edge is then reported without its line.
        with contextlib.suppress(Unreadable):
            if text := Text.read(change, Version(item.path, files[item.path])):
                lines = lines_with(item.text, text.data.decode(errors="replace").split("\n")) or [1]
                matches += [text.match(line, *_key(source, edge)) for line in lines]
    anywhere = Match((edge.evidence or source.evidence)[0].path, 1, "", "", _key(source, edge))
    return min(matches, key=lambda one: (not waiver_for(rule, one), one.path not in change.after), default=anywhere)
