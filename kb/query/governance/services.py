"""Finds the decisions that are about the service that holds a path."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from kb.index.catalog import Catalog
from kb.index.mentions import Mentions
from kb.query.governance.ground import Ground
from kb.records.graph import WHOLE_REPOSITORY, Node
from kb.records.summary import Summary


class Services:
    def __init__(self, catalog: Catalog, headers: Iterable[Summary]) -> None:
        self._records, self._headers = catalog.snapshot.records, list(headers)
        nodes = [node for node in catalog.snapshot.nodes.values() if node.kind == "service"]
        self._mentions = Mentions(nodes)
        self._about: dict[str, list[str]] = {}
        self._by_folder: dict[str, list[Node]] = defaultdict(list)
        for node in nodes:
            if node.folder and node.repo is None:
                self._by_folder["" if node.folder == WHOLE_REPOSITORY else f"{node.folder}/"].append(node)
        self._listing: dict[str, list[str]] = defaultdict(list)
        for header in self._headers:
            for name in header.services:
                self._listing[name.casefold()].append(header.id)
        self._placed = {name for node in nodes if node.folder for name in _names(node)}

    def covering(self, path: str) -> Iterator[tuple[str, Ground]]:
        folders = path.split("/")[:-1]
        around = ("".join(f"{name}/" for name in folders[:depth]) for depth in range(len(folders), -1, -1))
        for node in next(filter(None, map(self._by_folder.get, around)), ()):
            ground = Ground(by="service", path=path, match=node.name)
            yield from ((record_id, ground) for record_id in self._decisions_about(node))
        # Where the graph does not say where a service is, a folder of its name is taken for it.
        for name in folders:
            if name.casefold() not in self._placed:
                ground = Ground(by="service", path=path, match=name)
                yield from ((record_id, ground) for record_id in self._listing.get(name.casefold(), ()))

    def _decisions_about(self, node: Node) -> list[str]:
        if node.id not in self._about:
            listing = (record_id for name in _names(node) for record_id in self._listing.get(name, ()))
            self._about[node.id] = [*listing, *self._filed_in_or_naming(node)]
        return self._about[node.id]

    def _filed_in_or_naming(self, node: Node) -> list[str]:
        name = node.short_name.casefold()
        candidates = (place for place, text in self._unplaced if name in text)
        naming = (
            one for one in candidates if node.name in self._mentions.services(self._records[self._headers[one].id])
        )
        return [self._headers[place].id for place in sorted({*self._filed.get(f"{node.folder}/", ()), *naming})]

    @cached_property
    def _filed(self) -> dict[str, list[int]]:
        """By a service's folder, the places among the headers of the decisions whose source lies in it."""
        filed = defaultdict(list)
        for place, header in enumerate(self._headers):
            for source in header.sources:
                end = 0
                while end := source.path.find("/", end) + 1:
                    if source.path[:end] in self._by_folder:
                        filed[source.path[:end]].append(place)
        return filed

    @cached_property
    def _unplaced(self) -> list[tuple[int, str]]:
        """The place and the text of each decision that does not say which paths or services it means."""
        return [
            (place, f"{header.title}\n{self._records[header.id].body}".casefold())
            for place, header in enumerate(self._headers)
            if not (header.applies_to or header.services)
        ]


def _names(node: Node) -> set[str]:
    return {name.casefold() for name in (node.name, *node.aliases)}
