"""Draws a graph as Mermaid or DOT. Names come from the scanned repository, so none can become markup."""

import re

from kb.query.system.view import EdgeView, GraphView, NodeView

_MERMAID_SHAPES = {"datastore": "[({})]", "queue": "[[{}]]", "external": "([{}])", "entity": "[/{}/]"}
_DOT_SHAPES = {"datastore": "cylinder", "queue": "cds", "external": "ellipse", "entity": "tab"}
_TOPICS_SHOWN = 3


def as_mermaid(graph: GraphView) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r"[^\w .,:/()-]", lambda found: f"#{ord(found[0])};", text) + '"'

    keys = _keys(graph)
    nodes = [
        keys[node.name] + _MERMAID_SHAPES.get(node.kind, "[{}]").format(quoted(_label(node))) for node in graph.nodes
    ]
    edges = []
    for edge in graph.edges:
        caption = f"|{quoted(text)}|" if (text := _caption(edge)) else ""
        edges.append(f"{keys[edge.source]} {'-.->' if edge.pending else '-->'}{caption} {keys[edge.to]}")
    return "\n  ".join(["flowchart LR", *nodes, *edges])


def as_dot(graph: GraphView) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", " ".join(text.split())) + '"'

    keys = _keys(graph)
    nodes = [
        f"{keys[n.name]} [label={quoted(_label(n))}, shape={_DOT_SHAPES.get(n.kind, 'box')}];" for n in graph.nodes
    ]
    edges = [
        f"{keys[edge.source]} -> {keys[edge.to]} [label={quoted(_caption(edge))}{', style=dashed' * edge.pending}];"
        for edge in graph.edges
    ]
    return "\n  ".join(["digraph system {", "rankdir=LR;", *nodes, *edges]) + "\n}"


def _keys(graph: GraphView) -> dict[str, str]:
    return {node.name: f"n{number}" for number, node in enumerate(graph.nodes)}


def _label(node: NodeView) -> str:
    return f"{node.name} ({node.technology})" if node.technology and node.technology not in node.name else node.name


def _caption(edge: EdgeView) -> str:
    """An arrow says "calls" or "uses" by itself."""
    if edge.kind not in ("publishes", "consumes") and not edge.topics:
        return ""
    more = ", …" * (len(edge.topics) > _TOPICS_SHOWN)
    return f"{edge.kind} {', '.join(edge.topics[:_TOPICS_SHOWN])}{more}".strip()
