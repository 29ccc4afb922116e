"""Draws what a proposal or a change of code does to the graph, as Mermaid."""

import re
from collections.abc import Iterable, Mapping, Sequence

from kb.base.text import counted
from kb.records.graph import Node
from kb.records.vocabulary import SYSTEM_KINDS
from kb.review.offer import Offer

# Forges draw nothing of a picture that is too large, and nobody could read it.
_MOST_EDGES = 40
_MOST_NODES = 40
_LABEL_LETTERS = 40
_SHAPES = {"datastore": "[({})]", "queue": "[[{}]]", "external": "([{}])", "entity": "[/{}/]"}
_STYLES = {"+": "stroke:#2da44e,stroke-width:3px", "−": "stroke:#cf222e,stroke-width:3px,stroke-dasharray:4"}

Link = tuple[str, str, str]


def picture(offer: Offer) -> str:
    ids = [change.id for change in offer.changes]
    before, after = ([side.nodes[one] for one in ids if one in side.nodes] for side in (offer.before, offer.after))
    kinds = {node.name: node.kind for side in (offer.before, offer.after) for node in side.nodes.values()}
    return draw(before, after, kinds)


def draw(before: Sequence[Node], after: Sequence[Node], kinds: Mapping[str, str]) -> str:
    """Empty if no edge and no part of the running system comes or goes. `kinds` is by name."""
    old_names, new_names = ({node.name for node in side} for side in (before, after))
    node_signs = dict.fromkeys(new_names - old_names, "+") | dict.fromkeys(old_names - new_names, "−")
    edge_signs = dict.fromkeys(_links(after) - _links(before), "+") | dict.fromkeys(_links(before) - _links(after), "−")

    edges = sorted(edge_signs, key=lambda link: (kinds[link[0]] not in SYSTEM_KINDS, link))
    parts = sorted(name for name in node_signs if kinds[name] in SYSTEM_KINDS)
    joined = dict.fromkeys(name for source, _, target in edges[:_MOST_EDGES] for name in (source, target))
    alone = [name for name in parts if name not in joined]
    room = max(0, _MOST_NODES - len(joined))
    keys = {name: f"n{number}" for number, name in enumerate([*joined, *alone[:room]])}
    if not keys:
        return ""

    lines = ["flowchart LR"]
    for name, key in keys.items():
        sign = node_signs.get(name, "")
        lines.append(key + _SHAPES.get(kinds.get(name, ""), "[{}]").format(_label(sign, name)))
        lines += [f"style {key} {_STYLES[sign]}"] if sign else []
    for number, (source, kind, target) in enumerate(edges[:_MOST_EDGES]):
        sign = edge_signs[source, kind, target]
        lines += [f"{keys[source]} -->|{_label(sign, kind)}| {keys[target]}", f"linkStyle {number} {_STYLES[sign]}"]
    hidden = {"edge": len(edges[_MOST_EDGES:]), "part": len(alone[room:])}
    left_out = [counted(count, noun) for noun, count in hidden.items() if count]
    caption = "Green (+) is added, and red (−) is removed."
    caption += f" The picture leaves out {' and '.join(left_out)}." if left_out else ""
    return "```mermaid\n" + "\n  ".join(lines) + f"\n```\n\n{caption}"


def _links(nodes: Iterable[Node]) -> set[Link]:
    return {(node.name, edge.kind, edge.to) for node in nodes for edge in node.edges}


def _label(sign: str, name: str) -> str:
    """The sign comes last, since Mermaid reads a leading one as a Markdown list."""
    short = name if len(name) <= _LABEL_LETTERS else f"…{name[1 - _LABEL_LETTERS :]}"
    inert = re.sub(r"[^\w./-]|(?<![^\W_])_", lambda found: f"#{ord(found[0])};", short)
    return f'"{inert} ({sign})"' if sign else f'"{inert}"'
