"""The requests that pass through the code that a feature concerns, and the signatures on their way."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kb.base.text import clipped
from kb.index.symbols import Symbol
from kb.index.terms import name_words, phrase_terms
from kb.query.checkouts import qualified
from kb.query.system.flow import Step, flow_of
from kb.query.system.workspace import Workspace
from kb.records.graph import Endpoint
from kb.spec.writing.request import Request, telling_words
from kb.spec.writing.services import Concerned

_CALL_DEPTH = 6
_TRACED_A_SERVICE = 40
_MOST_PATHS, _MOST_PATHS_OF_EXISTING = 3, 8
# Of the best path's or passage's score.
_STILL_RELEVANT = 0.5
_FOR_THE_LEADER = 0.5
_MOST_LINES = 30
# Of one service.
_MOST_FUNCTIONS, _MOST_TYPES = 5, 2
_SIGNATURE_LETTERS = 200


class Signature(NamedTuple):
    service: str
    repo: str | None
    symbol: Symbol

    @property
    def text(self) -> str:
        return clipped(self.symbol.signature or self.symbol.name, _SIGNATURE_LETTERS)


@dataclass
class Paths:
    # Each ends where it leaves the services concerned.
    flows: list[Step]
    signatures: list[Signature]

    @property
    def endpoints(self) -> list[Step]:
        return [step for root in self.flows for step in _walk(root) if step.kind == "endpoint"]


def trace(workspace: Workspace, concerned: list[Concerned], request: Request) -> Paths:
    inside, stems = {one.node.name for one in concerned}, telling_words(request.title).keys()
    worth = {(hit.repo, hit.path, hit.title): hit.score for one in concerned for hit in reversed(one.hits)}
    leader = concerned[0].node.name if concerned else ""

    def shared(route: str) -> int:
        return len(stems & set(phrase_terms(name_words(route.partition(" ")[2]))))

    def score(root: Step) -> float:
        steps = [step for step in _walk(root) if step.service in inside]
        found = (worth.get((step.repo, step.path or "", step.name), 0) for step in steps if step.kind == "function")
        reached = [step for step in steps if step.kind == "endpoint"]
        named = max(shared(step.name) for step in reached)
        return sum(found) + named + _FOR_THE_LEADER * any(step.service == leader for step in reached)

    traced = [
        _within(flow_of(workspace, one.node, endpoint, _CALL_DEPTH), inside)
        for one in concerned
        for endpoint in sorted(_endpoints(one), key=lambda endpoint: -shared(endpoint.route))[:_TRACED_A_SERVICE]
    ]
    # Of equals the longest first, since it holds the others.
    ranked = sorted(traced, key=lambda root: (-score(root), -len(list(_walk(root)))))
    best = max(map(score, ranked), default=0)
    if best <= _FOR_THE_LEADER and len(ranked) > _MOST_PATHS_OF_EXISTING and not request.existing:
        # No route bears on the feature, and a few out of many would be an arbitrary choice.
        ranked = []
    least = 0 if request.existing else _STILL_RELEVANT * best
    paths = Paths([], [])
    for root in (root for root in ranked if score(root) >= least):
        shown = {(step.service, step.name) for step in paths.endpoints}
        if (root.service, root.name) not in shown:
            paths.flows.append(root)
    del paths.flows[_MOST_PATHS_OF_EXISTING if request.existing else _MOST_PATHS :]
    paths.signatures = [signature for one in concerned for signature in _signatures(workspace, one, paths)]
    return paths


def drawn(root: Step) -> list[str]:
    lines = list(_lines(root, 0, None))
    more = f'… `kb flow "{root.name}" --service {root.service}` shows the rest'
    return lines if len(lines) <= _MOST_LINES else [*lines[:_MOST_LINES], more]


def _endpoints(one: Concerned) -> list[Endpoint]:
    """Less those that only go with another."""
    return [endpoint for endpoint in one.node.endpoints if not endpoint.route.startswith(("HEAD ", "OPTIONS "))]


def _within(step: Step, inside: set[str]) -> Step:
    step.steps = [_within(inner, inside) for inner in step.steps] if step.service in inside else []
    return step


def _walk(step: Step) -> Iterator[Step]:
    yield step
    for inner in step.steps:
        yield from _walk(inner)


def _lines(step: Step, depth: int, file: str | None) -> Iterator[str]:
    """A function's file is named only where it is not its caller's."""
    # The route that a call reaches says more than the call.
    if step.kind == "edge" and step.steps:
        yield from (line for inner in step.steps for line in _lines(inner, depth, None))
        return
    text = {
        "endpoint": f"{'-> ' * bool(depth)}{step.service}: {step.name}",
        "function": step.name if step.path == file else f"{step.name}  ({qualified(step.repo, step.path or '')})",
        "edge": f"-> {step.name}",
    }[step.kind]
    yield "  " * depth + " ".join(text.split("\n")) + (f"  ({step.note})" if step.note else "")
    yield from (line for inner in step.steps for line in _lines(inner, depth + 1, step.path))


def _signatures(workspace: Workspace, one: Concerned, paths: Paths) -> list[Signature]:
    """The handlers on the paths, and then the code that has the feature's words."""
    name, checkout = one.node.name, workspace.checkouts.get(one.node.repo)
    if checkout is None:
        return []
    handlers = [
        (inner.path or "", inner.name)
        for step in paths.endpoints
        for inner in step.steps
        if step.service == name and inner.kind == "function"
    ]
    best = max((hit.score for hit in one.hits), default=0)
    matches = [(hit.path, hit.title) for hit in one.hits if hit.score >= best * _STILL_RELEVANT]
    wanted = dict.fromkeys([*handlers, *matches])
    symbols = (
        next((symbol for symbol in checkout.symbols.symbols_in(path) if symbol.name == title), None)
        for path, title in wanted
        # A class stands for its members.
        if (path, title) in handlers or (path, title.rpartition(".")[0]) not in wanted
    )
    found = list(filter(None, symbols))
    functions = [symbol for symbol in found if symbol.kind in ("function", "method")]
    types = [symbol for symbol in found if symbol not in functions]
    return [Signature(name, one.node.repo, symbol) for symbol in (*functions[:_MOST_FUNCTIONS], *types[:_MOST_TYPES])]
