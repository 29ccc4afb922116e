"""The system as a map: its outline, a file on each part, and the flows of its endpoints."""

import datetime
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial
from itertools import chain, zip_longest
from typing import Any

from kb.base.progress import silently
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.query.checkouts import open_checkouts
from kb.query.system.coupling import coupled_files
from kb.query.system.evidence import Locator
from kb.query.system.flow import Step, flow_of
from kb.query.system.graph import System
from kb.query.system.view import edge_view, view
from kb.query.system.workspace import Workspace
from kb.records import layout
from kb.records.graph import WHOLE_REPOSITORY, Node
from kb.records.vocabulary import SYSTEM_KINDS
from kb.web.edition import Edition
from kb.web.views import Data
from kb.web.views.decisions import brief

MAP_KINDS = (*SYSTEM_KINDS, "resource")
MOST_FLOWS = 300
_FLOW_DEPTH = 6


def data(edition: Edition) -> Data:
    system = System(edition.catalog)
    locator = cache(lambda: Locator(system))

    def details(node: Node) -> dict[str, Any]:
        return _details(system, locator(), node, local=edition.local)

    return {
        "outline": lambda: outline(system, MAP_KINDS, local=edition.local),
        "flows": lambda: _flows(edition),
        **{f"parts/{_key(node)}": partial(details, node) for node in system.nodes if node.kind != "package"},
    }


def outline(system: System, kinds: Collection[str], *, local: bool) -> dict[str, Any]:
    """All that it takes to draw the parts of those kinds. An edge has the places of its ends among the parts."""
    nodes = [node for node in system.nodes if node.kind in kinds]
    places = {node.id: place for place, node in enumerate(nodes)}
    return {
        "parts": [_box(node) for node in nodes],
        "edges": [
            (places[link.source.id], link.edge.kind, places[link.target.id])
            for link in system.links
            if link.source.id in places and link.target.id in places
        ],
        "problems": list(_problems(system, local=local)),
    }


def _problems(system: System, *, local: bool) -> Iterator[str]:
    """Those that may leave a part out. Why a linked repository cannot be read may name a path of this machine."""
    for problem in system.problems:
        if problem not in system.catalog.problems:
            yield str(problem) if local else "a linked repository, or one of its files"
        elif problem.file.startswith(f"{layout.GRAPH}/"):
            yield str(problem)


def _key(node: Node) -> str:
    """The id of a linked repository's part is no file name."""
    return hashlib.sha256(node.id.encode(errors="replace")).hexdigest()[:16]


def _box(node: Node) -> dict[str, Any]:
    note = node.technology if node.technology not in (None, node.name) else node.repo
    # A resource's name repeats its folder and its type.
    label = node.short_name.removeprefix(f"{node.technology}.") if node.kind == "resource" else node.name
    copied = {name: getattr(node, name) for name in ("id", "name", "kind", "grounding")}
    return copied | {"key": _key(node), "label": label, "note": note}


def _details(system: System, locator: Locator, node: Node, *, local: bool) -> dict[str, Any]:
    (part,) = view(system, node, depth=0).nodes
    folder = node.folder if node.repo is None and node.folder != WHOLE_REPOSITORY else None
    commit = None if local else system.catalog.code_commit
    coupled = coupled_files(system.catalog.store.repository, folder, commit) if folder and (local or commit) else []
    decisions = [system.catalog.summaries[record_id] for record_id in part.decisions]
    decisions.sort(key=lambda one: (one.current, one.kind == "decision", one.day or datetime.date.min), reverse=True)
    return {
        "part": part,
        "edges": {
            f"{link.edge.kind} {link.target.id}": edge_view(locator, link)
            for link in system.links
            if link.source.id == node.id
        },
        "decisions": [brief(decision) for decision in decisions],
        "coupled": [one._asdict() for one in coupled],
    }


def _flows(edition: Edition) -> dict[str, Any]:
    """By part and route. The services take turns, so that each has some of the few that are traced."""
    flows = defaultdict[str, dict[str, Step]](dict)
    with edition.aside() as store:
        system = System(Catalog(store, REVIEWED))
        turns = zip_longest(*([(node, endpoint) for endpoint in node.endpoints] for node in system.nodes))
        chosen = list(filter(None, chain.from_iterable(turns)))[:MOST_FLOWS]
        # An export may be published, so it tells nothing of work that is uncommitted or on another branch.
        commit = None if edition.local else system.catalog.code_commit
        if chosen and (store.repository.top if edition.local else commit):
            with open_checkouts(store.repository, silently, commit) as checkouts:
                for node, endpoint in chosen:
                    flows[node.id][endpoint.route] = flow_of(Workspace(checkouts, system), node, endpoint, _FLOW_DEPTH)
    return flows
