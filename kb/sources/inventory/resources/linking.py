"""Joins parts into a graph of resources, following references through everything else."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from kb.sources.facts import Evidence, FoundEdge, FoundNode, Graph
from kb.sources.inventory.resources.parts import Placed, Reference
from kb.sources.inventory.resources.wiring import is_resource, owner_reference

_Trail = tuple[Evidence, ...]


class Linker:
    def __init__(self, parts: Iterable[Placed]) -> None:
        self._parts: dict[str, list[Placed]] = defaultdict(list)
        for placed in parts:
            self._parts[placed.part.address].append(placed)
        self._resources = {address for address, (first, *_) in self._parts.items() if is_resource(first.part)}

    def graph(self) -> Graph:
        trails: dict[tuple[str, str], _Trail] = {}
        for source, target, trail in sorted(self._links(), key=lambda link: len(link[2])):
            if source != target:
                trails.setdefault((source, target), trail)
        edges = [
            FoundEdge(source=source, kind="references", target=target, evidence=trail)
            for (source, target), trail in sorted(trails.items())
        ]
        return Graph([self._node(address) for address in sorted(self._resources)], edges)

    def _node(self, address: str) -> FoundNode:
        declared = self._parts[address]
        evidence = tuple(dict.fromkeys(Evidence(path, part.quote) for path, part in declared))
        return FoundNode(kind="resource", name=address, technology=declared[0].part.technology, evidence=evidence)

    def _links(self) -> Iterator[tuple[str, str, _Trail]]:
        for address, declared in self._parts.items():
            for path, part in declared:
                if address in self._resources:
                    sources, references = [address], part.references
                elif owner := owner_reference(part):
                    # Nothing refers to most wiring, so its references count as its owner's.
                    sources = list(self._reached(path, [owner]))[:1]
                    references = [each for each in part.references if each.key != owner.key]
                else:
                    continue
                reached = self._reached(path, references)
                yield from ((source, target, trail) for source in sources for target, trail in reached.items())

    def _reached(self, path: str, references: list[Reference]) -> dict[str, _Trail]:
        """The nearest resources, each with one piece of evidence from every file on the way."""
        trails: dict[str, _Trail] = {}
        waiting: deque[tuple[str, Reference, _Trail]] = deque((path, each, ()) for each in references)
        while waiting:
            path, reference, trail = waiting.popleft()
            if reference.target in trails:
                continue
            if all(evidence.path != path for evidence in trail):
                trail += (Evidence(path, reference.quote),)
            trails[reference.target] = trail
            if reference.target not in self._resources:
                for placed in self._parts.get(reference.target, []):
                    waiting.extend((placed.path, each, trail) for each in placed.part.references)
        return {target: trail for target, trail in trails.items() if target in self._resources}
