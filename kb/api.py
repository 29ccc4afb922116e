"""The functions that `import kb` offers. Each gives what the command of the same purpose prints with --json."""

from pathlib import Path
from typing import Any

import msgspec

from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.index.filters import Filters
from kb.index.scope import Scope
from kb.query import listing
from kb.query.search import search as search_in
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


def _plain(result: dict[str, Any]) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(result), type=dict[str, Any])
