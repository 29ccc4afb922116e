"""The code of this checkout and of the linked ones, together with the reviewed graph."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kb.base.errors import KbError
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED, Scope
from kb.query.checkouts import Checkouts, open_checkouts
from kb.query.system.graph import System
from kb.store.store import Store


class Workspace(NamedTuple):
    checkouts: Checkouts
    # None before the first scan.
    system: System | None

    def require_system(self) -> System:
        if self.system and self.system.catalog.at and not self.system.nodes:
            raise KbError(
                f"There was no reviewed graph as of {self.system.catalog.at}.", "`kb log` shows when it came."
            )
        if self.system is None or not self.system.nodes:
            raise KbError("There is no reviewed graph yet.", "Run `kb scan`, and approve what it proposes.")
        return self.system


@contextmanager
def open_workspace(repository: Repository, progress: Progress, scope: Scope = REVIEWED) -> Iterator[Workspace]:
    """`scope` chooses the knowledge. The code is always the working tree's."""
    store = Store(repository)
    system = System(Catalog(store, scope)) if store.tip or scope != REVIEWED else None
    with open_checkouts(repository, progress) as checkouts:
        yield Workspace(checkouts, system)
