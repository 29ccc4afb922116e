"""The code of this checkout and of the linked ones, together with the reviewed graph."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from kb.base.errors import KbError, Unreadable
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.base.text import decode_text
from kb.index.catalog import Catalog
from kb.index.scope import REVIEWED, Scope
from kb.index.symbols import Symbol, SymbolIndex, open_symbols
from kb.query.calls import symbols_named
from kb.query.system.graph import System
from kb.store.store import Store


class Checkout(NamedTuple):
    # None for the one that kb runs in.
    name: str | None
    repository: Repository
    symbols: SymbolIndex

    def lines(self, path: str) -> list[str]:
        """Of a file that the symbol index has read. Any other, or one that has just gone, has none."""
        if self.repository.top is None or not self.symbols.symbols_in(path):
            return []
        try:
            return decode_text((self.repository.top / path).read_bytes()).split("\n")
        except (FileNotFoundError, Unreadable):
            return []


class Workspace(NamedTuple):
    checkouts: dict[str | None, Checkout]
    # None before the first scan.
    system: System | None

    def require_system(self) -> System:
        if self.system is None or not self.system.nodes:
            raise KbError("There is no reviewed graph yet.", "Run `kb scan`, and approve what it proposes.")
        return self.system

    def symbols_named(self, name: str) -> tuple[Checkout, list[Symbol]]:
        """From the first checkout that has any. `REPO:NAME` names a linked one."""
        repo, _, inside = name.partition(":")
        if inside and repo in self.checkouts:
            return self.checkouts[repo], symbols_named(self.checkouts[repo].symbols, inside)
        failures = []
        for checkout in self.checkouts.values():
            try:
                return checkout, symbols_named(checkout.symbols, name)
            except KbError as error:
                failures.append(error)
        raise failures[0]


@contextmanager
def open_workspace(repository: Repository, progress: Progress, scope: Scope = REVIEWED) -> Iterator[Workspace]:
    store = Store(repository)
    system = System(Catalog(store, scope)) if store.tip else None
    linked = {name: other.repository for name, other in system.linked.stores.items()} if system else {}
    with ExitStack() as stack:
        repositories: dict[str | None, Repository] = {
            None: repository,
            **{name: other for name, other in linked.items() if other.top},
        }
        checkouts = {
            name: Checkout(name, each, stack.enter_context(open_symbols(each, progress)))
            for name, each in repositories.items()
        }
        yield Workspace(checkouts, system)
