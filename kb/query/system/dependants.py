"""What leans on a whole service, store or queue."""

from kb.index.mentions import Mentions
from kb.query.system.graph import System
from kb.records.graph import Node
from kb.records.summary import Summary

_VERBS = {"publishes": "publishes to", "consumes": "consumes from"}


def dependants(system: System, node: Node, depth: int) -> dict[str, str]:
    """Each service with the way in which it does, the nearest first."""
    reasons: dict[str, list[str]] = {}
    nearest = {node.name}
    for _ in range(depth):
        known = {node.name, *reasons}
        for link in system.links:
            if link.source.kind == "service" and link.target.name in nearest and link.source.name not in known:
                verb = _VERBS.get(link.edge.kind, link.edge.kind)
                reasons.setdefault(link.source.name, []).append(f"{verb} {link.target.name}")
        nearest = reasons.keys() - known
    return {name: ", ".join(ways) for name, ways in reasons.items()}


def decisions_mentioning(system: System, node: Node) -> list[Summary]:
    """Also those that only name it in their text, or are linked to it. Current decisions come first."""
    mentions, records = Mentions([node]), system.catalog.snapshot.records
    about = (
        one
        for one in system.catalog.summaries.values()
        if one.is_the_teams
        and (node.id in one.same_as or node.name in (*one.services, *mentions.services(records[one.id])))
    )
    return sorted(about, key=lambda one: (not one.current, one.id))
