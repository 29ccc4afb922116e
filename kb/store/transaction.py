"""The one way to change a branch: in turn with other kb processes, and again if a person got in first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from kb.base.errors import KbError
from kb.base.repository import Repository
from kb.store.commits import require_identity, retrying
from kb.store.desk import tidy
from kb.store.setup import Start, prepare
from kb.store.store import Store
from kb.store.turns import turn_at

T = TypeVar("T")


class Writer:
    """With `start`, the branch is set up if need be. `started` tells whether it was new."""

    def __init__(self, repository: Repository, start: Start | None = None) -> None:
        self.repository = repository
        self.started = False
        self._start = start

    def run(self, action: Callable[[Store], T]) -> T:
        with turn_at(self.repository) as recovered:
            store = _store_to_write(self.repository)
            prepared = prepare(store, self._start)
            self.started = prepared.started
            # That may have merged the remote's branch. What it overruled is told even if the action then fails.
            self.repository.warn(prepared.warnings)
            if recovered:
                # The command that was killed may not have got to this, and given again it may find nothing to do.
                with suppress(KbError):
                    tidy(store)
            return retrying(store, lambda: action(store))


@contextmanager
def taking_a_turn(repository: Repository) -> Iterator[Store]:
    with turn_at(repository):
        yield _store_to_write(repository)


def _store_to_write(repository: Repository) -> Store:
    store = Store(repository)
    require_identity(store)
    return store
