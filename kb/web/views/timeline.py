"""The decisions by their own dates, and the map as it was on each day that changed it."""

from functools import partial
from typing import Any

from kb.index.catalog import Catalog
from kb.index.scope import Scope
from kb.query.system.graph import System
from kb.records import layout
from kb.records.vocabulary import NODE_KINDS
from kb.store import moments
from kb.store.snapshot import Snapshot
from kb.store.store import Store
from kb.web.edition import Edition
from kb.web.views import Data
from kb.web.views.decisions import brief, newest_first
from kb.web.views.map import MAP_KINDS, outline

_NODE_PREFIXES = tuple(f"{kind}-" for kind in NODE_KINDS)


def data(edition: Edition) -> Data:
    days = _days_of_the_map(edition.store)
    return {
        "history": lambda: _history(edition.catalog, days),
        # The last day's map is today's.
        **{f"maps/{day}": partial(_map_on, edition, day) for day in days[:-1]},
    }


def _history(catalog: Catalog, days: list[str]) -> dict[str, Any]:
    decisions = (one for one in newest_first(catalog) if one.kind == "decision" and one.is_the_teams)
    return {
        "decisions": [
            brief(one) | {"undated": not one.date, "successors": one.superseded_by, "replaced_by": one.replaced_by}
            for one in decisions
        ],
        "map_days": days,
        "shallow": catalog.store.repository.shallow,
        "broken": len(catalog.problems),
    }


def _days_of_the_map(store: Store) -> list[str]:
    """In local time, as `--at` reads a date."""
    if not store.reviewed:
        return []
    options = ("--first-parent", "--format=%cd", "--date=short-local")
    listing = store.repository.git.run("rev-list", *options, store.reviewed, "--", f":(top){layout.GRAPH}")
    # Only git 2.33 can leave out the line that names each commit.
    return sorted({line for line in listing.splitlines() if not line.startswith("commit ")})


def _map_on(edition: Edition, day: str) -> dict[str, Any]:
    """Only the graph's files are read, so a long log of decisions is not parsed again for each day."""
    store = edition.store
    commit = moments.commit_at(store, day)
    files = {
        path: blob for path, blob in (store.objects.files(commit) if commit else {}).items() if _is_the_graphs(path)
    }
    return outline(System(Catalog(store, Scope(at=day), Snapshot(store.shelf, files))), MAP_KINDS, local=edition.local)


def _is_the_graphs(path: str) -> bool:
    is_nodes_entry = layout.is_entry(path) and path.rpartition("/")[2].startswith(_NODE_PREFIXES)
    return is_nodes_entry or path.startswith(f"{layout.GRAPH}/")
