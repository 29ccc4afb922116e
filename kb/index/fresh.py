"""Gives readers a lexical index that is level with the files."""

from collections.abc import Callable
from typing import TypeVar

from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.index.lexical import Damaged, Lexical, folder_of, open_if_sound, stamp_of
from kb.index.scope import Scope

T = TypeVar("T")
Index = TypeVar("Index")


def with_lexical(repository: Repository, scope: Scope, progress: Progress, use: Callable[[Lexical], T]) -> T:
    return mending(
        lambda: _if_current(repository, scope) or _update(repository, scope, progress, rebuild=False),
        lambda: _update(repository, scope, progress, rebuild=True),
        use,
    )


def mending(current: Callable[[], Index], rebuilt: Callable[[], Index], use: Callable[[Index], T]) -> T:
    """Damage may show only when a part of an index is read, so `use` runs again after a rebuild."""
    try:
        return use(current())
    except BaseException as error:
        # tantivy reports damage as ValueError or as a panic, whose class cannot be imported.
        if not isinstance(error, Damaged | ValueError) and type(error).__name__ != "PanicException":
            raise
    return use(rebuilt())


def _if_current(repository: Repository, scope: Scope) -> Lexical | None:
    folder = folder_of(repository, scope)
    # What a commit's name or a date stands for can change without any watched ref moving.
    if scope.at or not folder.exists():
        return None
    if (index := open_if_sound(Lexical, folder)) is None:
        # Another process may be building it just now. The update waits for that one, and looks again.
        return None
    return index if index.state.stamp == stamp_of(repository, repository.refs(), index.state.source_branch) else None


def _update(repository: Repository, scope: Scope, progress: Progress, *, rebuild: bool) -> Lexical:
    # Importing what reads the branch takes longer than a whole search of a current index.
    from kb.index.indexing import update

    return update(repository, scope, progress, rebuild=rebuild)
