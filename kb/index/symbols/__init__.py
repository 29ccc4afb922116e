"""The classes, functions, imports and calls of a working tree, in SQLite."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from kb.base.progress import Progress, silently
from kb.base.repository import Repository
from kb.index.symbols.contents import SYNTAX_ERROR
from kb.index.symbols.database import database_path
from kb.index.symbols.reader import Edge, End, Problem, SymbolIndex, Unresolved
from kb.index.symbols.session import Session
from kb.index.symbols.siblings import Siblings
from kb.sources.code.symbol import Symbol

__all__ = [
    "SYNTAX_ERROR",
    "Edge",
    "End",
    "Problem",
    "Symbol",
    "SymbolIndex",
    "Unresolved",
    "clear_away_gone",
    "open_symbols",
]


@contextmanager
def open_symbols(
    repository: Repository, progress: Progress = silently, *, rebuild: bool = False
) -> Iterator[SymbolIndex]:
    """The index is brought up to date at the first question."""
    with closing(Session(repository, progress, rebuild=rebuild)) as session:
        yield SymbolIndex(session)


def clear_away_gone(repository: Repository) -> None:
    """Removes the databases of worktrees that are no more. Making a new one does that too."""
    if top := repository.top:
        Siblings(repository.cache_dir, top).clear_away(database_path(repository.cache_dir, top).parent)
