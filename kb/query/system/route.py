"""The shortest way from one service to another, or from one function to another."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from kb.index.symbols import Edge, End
from kb.query.calls import starting_points
from kb.query.system.evidence import Locator
from kb.query.system.graph import Link, System
from kb.query.system.view import EdgeView, edge_view
from kb.query.system.workspace import Workspace
from kb.records.graph import Node

N = TypeVar("N", bound=Hashable)
E = TypeVar("E")
# A node's id, with the topics of the edge that led there.
_Stop = tuple[str, frozenset[str]]


def between_nodes(system: System, start: Node, goal: Node) -> list[EdgeView] | None:
    """A message goes from its publisher to the broker, and on to whoever consumes its topic."""

    def onward(state: _Stop) -> Iterable[tuple[Link, _Stop]]:
        node_id, carried = state
        for link in system.links:
            topics = frozenset(link.edge.topics)
            may_carry = not (carried and topics) or carried & topics
            if link.source.id == node_id:
                yield link, (link.target.id, topics)
            elif link.target.id == node_id and link.edge.kind == "consumes" and may_carry:
                yield link, (link.source.id, frozenset())

    links = _shortest([(start.id, frozenset[str]())], onward, lambda state: state[0] == goal.id)
    locator = Locator(system)
    return None if links is None else [edge_view(locator, link) for link in links]


def between_symbols(workspace: Workspace, start: str, goal: str) -> list[Edge] | None:
    checkout, starts = workspace.checkouts.symbols_named(start)
    other, goals = workspace.checkouts.symbols_named(goal)
    index = checkout.symbols
    wanted = set(starting_points(index, goals)) if other is checkout else set[End]()
    return _shortest(
        starting_points(index, starts),
        lambda end: ((call, call.target) for call in index.callees(end)),
        wanted.__contains__,
    )


def _shortest(
    starts: list[N], onward: Callable[[N], Iterable[tuple[E, N]]], is_goal: Callable[[N], bool]
) -> list[E] | None:
    ways: dict[N, list[E]] = {start: [] for start in starts}
    waiting = deque(starts)
    while waiting:
        if is_goal(here := waiting.popleft()):
            return ways[here]
        for edge, there in onward(here):
            if there not in ways:
                ways[there] = [*ways[here], edge]
                waiting.append(there)
    return None
