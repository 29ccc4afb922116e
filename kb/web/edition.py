"""One state of the repository, from which every view takes its data."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED
from kb.store.store import Store


class Edition:
    def __init__(self, store: Store, *, local: bool) -> None:
        """`local` is false for an export, which holds nothing unreviewed and no path of this machine."""
        self.store = store
        self.local = local
        # Held while a view makes data: a store is for one thread at a time.
        self.lock = threading.Lock()

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.store, REVIEWED)

    @cached_property
    def name(self) -> str:
        """The project's name: the remote's for it, since a clone's folder may be called anything."""
        repository = self.store.repository
        address = repository.config.get(f"remote.{self.store.names.remote}.url", "").partition("?")[0]
        place = address or str(repository.common_dir)
        return re.split("[/:@]", place.rstrip("/").removesuffix(".git").rstrip("/"))[-1]

    @contextmanager
    def aside(self) -> Iterator[Store]:
        """A store of its own for slow work, during which other views are served. Use nothing else of the edition."""
        self.lock.release()
        try:
            yield Store(reopened(self.store.repository))
        finally:
            self.lock.acquire()


def reopened(repository: Repository) -> Repository:
    return repository.afresh() or Repository(repository.top or repository.git_dir)
