"""The one way to change a branch: in turn with other kb processes, and again if a person got in first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from kb.base.locks import taking_turns
from kb.base.repository import Repository
from kb.store.commits import RefMoved, require_identity
from kb.store.setup import Prepared, Start, prepare
from kb.store.store import Store

T = TypeVar("T")

ATTEMPTS = 5


class Writer:
    """With `start`, the branch is set up if need be. `prepared` tells what that took."""

    def __init__(self, repository: Repository, start: Start | None = None) -> None:
        self.repository = repository
        self.prepared = Prepared()
        self._start = start

    def run(self, action: Callable[[Store], T]) -> T:
        with taking_a_turn(self.repository) as store:
            self.prepared = prepare(store, self._start)
            for _ in range(ATTEMPTS - 1):
                try:
                    return action(store)
                except RefMoved:
                    store.reload()
            return action(store)


@contextmanager
def taking_a_turn(repository: Repository) -> Iterator[Store]:
    # The lock lies outside the caches, which anyone may delete at any time.
    with taking_turns(repository.common_dir / "kb.lock"):
        store = Store(repository)
        require_identity(store)
        yield store
