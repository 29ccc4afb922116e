"""Finds which checkout holds a symbol: this one, or one of a linked repository."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.symbols import Symbol, SymbolIndex, open_symbols
from kb.index.symbols.worktree import NoWorkingTree
from kb.query.calls import NoSuchSymbol, symbols_named


class Checkout(NamedTuple):
    # None for the one that kb runs in.
    name: str | None
    repository: Repository
    symbols: SymbolIndex


class Checkouts:
    """The linked ones are looked for only when needed, because that costs more than most answers do."""

    def __init__(self, repository: Repository, progress: Progress, stack: ExitStack, commit: str | None) -> None:
        self._repository, self._progress, self._stack, self._commit = repository, progress, stack, commit
        self.own = self._open(None, repository)
        self._linked: dict[str, Checkout] | None = None

    def __iter__(self) -> Iterator[Checkout]:
        yield self.own
        yield from self._all_linked().values()

    def get(self, name: str | None) -> Checkout | None:
        return self.own if name is None else self._all_linked().get(name)

    def symbols_named(self, name: str) -> tuple[Checkout, list[Symbol]]:
        """From the first checkout that has any. `REPO:NAME` picks a linked one."""
        repo, _, inside = name.partition(":")
        failures = []
        for checkout in self:
            try:
                return checkout, symbols_named(checkout.symbols, inside if checkout.name == repo and inside else name)
            except (NoSuchSymbol, NoWorkingTree) as error:
                failures.append(error)
        raise failures[0]

    def _all_linked(self) -> dict[str, Checkout]:
        if self._linked is None:
            self._linked = {name: self._open(name, other) for name, other in _linked_to(self._repository).items()}
        return self._linked

    def _open(self, name: str | None, repository: Repository) -> Checkout:
        if self._commit:
            from kb.index.symbols.committed import code_of
            from kb.store.store import Store

            store = Store(repository)
            commit = store.require_source_tip() if name else self._commit
            repository = self._stack.enter_context(code_of(store, commit))
        return Checkout(name, repository, self._stack.enter_context(open_symbols(repository, self._progress)))


@contextmanager
def open_checkouts(repository: Repository, progress: Progress, commit: str | None = None) -> Iterator[Checkouts]:
    """With `commit`, no working tree is read: the code is that commit's, and that of the linked source branches."""
    with ExitStack() as stack:
        yield Checkouts(repository, progress, stack, commit)


def qualified(repo: str | None, name: str) -> str:
    """A path or a symbol, with its repository if that is a linked one."""
    return f"{repo}:{name}" if repo else name


def _linked_to(repository: Repository) -> dict[str, Repository]:
    if not any(key.startswith("kb.") and key.endswith(".place") for key in repository.config):
        return {}
    from kb.store.linked import opened, team_list
    from kb.store.store import Store

    stores = opened(one for one in team_list(Store(repository)) if one.checkout).stores
    return {name: store.repository for name, store in stores.items() if store.repository.top}
