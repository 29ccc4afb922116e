"""The functions that `import kb` offers. Each gives what the command of the same purpose prints with --json."""

from pathlib import Path
from typing import Any

import msgspec

from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.index.filters import Filters
from kb.index.scope import Scope
from kb.query import listing
from kb.query.history.log import log as log_of
from kb.query.search import search as search_in
from kb.query.system.graph import System
from kb.query.system.view import view
from kb.query.why import why as why_of
from kb.store.projects import project_named
from kb.store.store import Store


def search(
    query: str,
    repository: str | Path = ".",
    *,
    n: int = 5,
    lexical: bool = False,
    pending: bool = False,
    at: str | None = None,
) -> dict[str, Any]:
    """The records that bear on the query, best first."""
    answer = search_in(Repository(repository), query, count=n, lexical=lexical, scope=Scope(pending, at))
    return _plain(answer._asdict())


def list_records(repository: str | Path = ".", *, pending: bool = False, at: str | None = None) -> dict[str, Any]:
    """Every record, oldest first."""
    catalog = Catalog(Store(Repository(repository)), Scope(pending, at))
    results = listing.list_records(catalog, Filters())
    return _plain({"results": results, "problems": catalog.problems, "notes": catalog.notes})


def why(
    target: str,
    repository: str | Path = ".",
    *,
    unverified: bool = False,
    pending: bool = False,
    at: str | None = None,
) -> dict[str, Any]:
    """The decisions that govern a symbol, or a path as seen from `repository`. The most specific comes first."""
    catalog = Catalog(Store(Repository(repository)), Scope(pending, at))
    return _plain(why_of(catalog, target, Path(repository), unverified=unverified).as_json())


def show(name: str, repository: str | Path = ".", *, pending: bool = False, at: str | None = None) -> dict[str, Any]:
    """One record, by its id, a prefix of that or the team's number. `REPO:ID` is a linked repository's."""
    repo, colon, inside = name.partition(":")
    store = project_named(Repository(repository), repo) if colon else Store(Repository(repository))
    return _plain(listing.show_record(store, inside if colon else name, Scope(pending, at)).as_json())


def graph(
    repository: str | Path = ".",
    *,
    service: str | None = None,
    depth: int = 1,
    pending: bool = False,
    at: str | None = None,
) -> dict[str, Any]:
    """The system, or what lies within `depth` edges of one part."""
    system = System(Catalog(Store(Repository(repository)), Scope(pending, at)))
    return _plain(view(system, system.require(service) if service else None, depth=depth))


def log(
    repository: str | Path = ".",
    *,
    record: str | None = None,
    n: int = 100,
    pending: bool = False,
    at: str | None = None,
) -> dict[str, Any]:
    """The newest `n` events, of all records or of one. 0 is all."""
    return _plain(log_of(Store(Repository(repository)), Scope(pending, at), record, count=n)._asdict())


def _plain(result: object) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(result), type=dict[str, Any])
