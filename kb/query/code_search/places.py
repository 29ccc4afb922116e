"""Decides which checkouts a search of code covers, and which of their folders."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kb.base.audience import worded
from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.index.code.words import Folders
from kb.index.scope import REVIEWED
from kb.records.graph import WHOLE_REPOSITORY
from kb.records.types import Problem
from kb.store.linked import linked_repositories
from kb.store.store import Store


class Place(NamedTuple):
    # None for the one that kb runs in.
    repo: str | None
    repository: Repository
    folders: Folders


def places_to_search(repository: Repository, services: Sequence[str]) -> tuple[list[Place], list[Problem]]:
    """Also gives the linked repositories that should be searched and cannot be."""
    store = Store(repository)
    linked = linked_repositories(store)
    checkouts: dict[str | None, Repository] = {None: repository}
    missing = dict(linked.missing)
    for name, other in linked.stores.items():
        if other.repository.top:
            checkouts[name] = other.repository
        else:
            missing[name] = Problem(f"linked repository {name}", None, "it is not checked out here")
    if not services:
        return [Place(repo, each, [WHOLE_REPOSITORY]) for repo, each in checkouts.items()], list(missing.values())
    folders = _folders_of(store, services)
    if absent := next((repo for repo in folders if repo not in checkouts), None):
        raise KbError(f"That code is in {absent}, which is not checked out here.", "Run `kb projects add PATH --team`.")
    return [Place(repo, checkouts[repo], within) for repo, within in folders.items()], []


def _folders_of(store: Store, services: Sequence[str]) -> dict[str | None, list[str]]:
    # Only --service needs the records, and what reads them is slow to load.
    from kb.index.catalog import Catalog
    from kb.query.system.graph import System

    option = worded("--service", for_agent="service_id")
    system = System(Catalog(store, REVIEWED)) if store.tip else None
    if system is None or not system.nodes:
        raise KbError(f"{option} needs a reviewed graph, and there is none.", "Run `kb scan`, and approve it.")
    folders = defaultdict(list)
    for node in map(system.require, services):
        if node.folder is None:
            raise KbError(f"The graph knows no folder with the code of {node.name}.", f"Search without {option}.")
        folders[node.repo].append(node.folder)
    return folders
